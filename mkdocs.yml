site_name: corpuscope
theme:
  name: material
  font: false
nav:
  - index.md
  - widgets.md
  - own-data.md
  - files.md
  - review.md
  - overview.md
  - decisions.md
  - methods.md
  - scale.md
  - benchmarks.md
  - teaching.md
  - api.md
  - contributing.md
  - data.md
markdown_extensions: [tables, pymdownx.superfences]
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            docstring_style: numpy
            filters: ["!^_"]
            heading_level: 3
            inherited_members: true
            show_bases: false
            show_root_full_path: false
            show_root_heading: true
            show_source: false

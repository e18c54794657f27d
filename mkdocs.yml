site_name: corpuscope
theme:
  name: material
  font: false
nav:
  - index.md
  - own-data.md
  - review.md
  - finishing.md
  - helped.md
  - gate.md
  - votes.md
  - map.md
  - overview.md
  - widgets.md
  - files.md
  - decisions.md
  - teaching.md
  - scale.md
  - methods.md
  - benchmarks.md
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

from nbclient import NotebookClient


def execute(notebook, folder):
    """Run a notebook in place. An error is raised, even one in a widget's callback."""
    client = NotebookClient(
        notebook, timeout=300, resources={"metadata": {"path": folder}}
    )
    # nbclient imitates the Output widget by writing to the socket on which it waits
    # for the cell's reply, and can then miss that reply. Without the imitation, what
    # a callback prints is an output of its cell.
    client.widget_registry = {}
    client.execute()
    for cell in notebook.cells:
        for output in cell.get("outputs", ()):
            assert output.output_type != "error", "\n".join(output.traceback)

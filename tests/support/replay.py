"""nbval, given the outputs of the site's build in place of a kernel that would make them again."""

from collections import deque

from nbval.plugin import IPyNbFile

from publishing.results import is_live


class Replayed(IPyNbFile):
    """nbval's own collector, and its own comparison with the outputs that the file stores."""

    def __init__(self, *, executed, **rest):
        super().__init__(**rest)
        self.executed = executed

    def setup(self):
        self.kernel = Recording(self.executed)
        self.setup_sanitize_files()


class Recording:
    """As much of a kernel as nbval uses."""

    def __init__(self, executed):
        self.cells = (cell for cell in executed["cells"] if cell["cell_type"] == "code")

    def execute_cell_input(self, source, **_):
        cell = next(cell for cell in self.cells if cell["source"] == source)
        for output in filter(is_live, cell["outputs"]):
            del output["data"]["text/html"]  # made for the site alone
        idle = {"output_type": "status", "execution_state": "idle"}
        self.outputs = deque([*cell["outputs"], idle])
        return "cell"

    def get_message(self, *_, **__):
        output = self.outputs.popleft()
        parent = {"msg_id": "cell"}
        return {"msg_type": output["output_type"], "content": output, "parent_header": parent}

    def is_alive(self):
        return True

    def await_reply(self, *_, **__):
        """Everything has happened already."""

    await_idle = stop = await_reply

"""What the build may take back of an edit that the editor was given."""

from autotest.workspace.editor.confirming import Confirmer
from autotest.workspace.editor.history import RunHistory


class Project:
    history = RunHistory()

    def snapshot(self):
        return self

    def record(self, change):
        self.history = change(self.history)


def text_to_go_back_to(before, after):
    project = Project()
    Confirmer(host=None, pool=None).note_delivery(project, ".", before, after)
    return {file: edit.before for file, edit in project.history.unconfirmed.items()}


def test_a_new_class_can_be_withdrawn_and_a_moved_one_cannot():
    assert text_to_go_back_to({"New": ""}, {"New": "tests"}) == {"New": ""}
    assert text_to_go_back_to({"Old": "tests", "New": ""}, {"Old": "", "New": "tests"}) == {"New": "tests"}

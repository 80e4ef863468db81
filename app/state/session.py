"""One window's state, put together."""

from app.state.bracketer import Bracketer
from app.state.catalogue import Catalogue
from app.state.cropper import Cropper
from app.state.darkroom import Darkroom
from app.state.developments import Developments
from app.state.editor import Editor
from app.state.exporter import Exporter
from app.state.lacks import Lacks
from app.state.learner import Learner
from app.state.luts import Luts
from app.state.matcher import Matcher
from app.state.measures import Measures
from app.state.notices import Notices
from app.state.picker import Picker
from app.state.preferences import Preferences
from app.state.profiles import Profiles
from app.state.saver import Saver
from app.state.shoot import Shoot
from app.state.styles import Styles
from app.state.tasks import Errands
from app.state.thumbnails import Thumbnails
from app.state.view import View
from app.state.viewer import Viewer
from app.state.watcher import Watcher
from app.state.workers import Loop, Workers


class Session:
    def __init__(self, loop: Loop, device: str) -> None:
        self.workers = workers = Workers(loop)
        self.shoot = shoot = Shoot()
        self.view = view = View()
        self.preferences = Preferences(workers)
        self.profiles = Profiles(workers, view, self.preferences)
        self.darkroom = Darkroom(workers, device)
        self.lacks = Lacks(workers, shoot, self.darkroom)
        self.developments = developments = Developments(workers, shoot, view, self.darkroom)
        self.viewer = Viewer(workers, shoot, view, developments)
        self.measures = Measures(workers, shoot, view, developments)
        self.bracketer = Bracketer(workers, shoot, view, developments)
        self.thumbnails = Thumbnails(workers, shoot, self.darkroom, developments)
        self.editor = Editor(shoot, view)
        self.cropper = Cropper(shoot, view, self.editor, developments)
        self.picker = Picker(workers, shoot, view, self.editor, developments)
        self.saver = Saver(workers, shoot, self.darkroom)
        self.catalogue = Catalogue(workers, shoot, self.saver)
        self.watcher = Watcher(workers, shoot, view, self.catalogue, self.editor, self.preferences)
        self.exporter = Exporter(workers, self.darkroom)
        self.errands = Errands(workers)
        self.styles = Styles(self.errands, shoot, self.editor, self.darkroom)
        self.luts = Luts(self.errands, shoot, self.editor, self.lacks)
        self.learner = Learner(workers, self.darkroom)
        self.matcher = Matcher(workers, shoot, self.editor, self.darkroom, developments)
        self.tasks = self.learner.task, self.matcher.task
        self.notices = Notices(shoot, self.editor, self.saver)

        self.editor.edited.connect(self.saver.note)
        for measured in (self.measures.measured, self.thumbnails.measured):
            measured.connect(self.thumbnails.take_overview)
            measured.connect(self.saver.take_overview)
        self.catalogue.opened.connect(lambda: self.preferences.add_recent(self.catalogue.paths))
        self.catalogue.opened.connect(view.back_to_fit)
        self.exporter.finished.connect(lambda report: self.catalogue.add_fusions(report.fusions))
        for refused in (self.catalogue.refused, self.picker.refused, self.profiles.refused):
            refused.connect(self.notices.tell)
        for warned in (self.watcher.failed, self.errands.warned, self.matcher.refused):
            warned.connect(self.notices.tell)
        self.catalogue.opened.connect(self.darkroom.refresh_styles)
        self.darkroom.restyled.connect(self._forget_pictures)
        self.preferences.damaged.connect(self.notices.tell_until_dismissed)
        self.preferences.failed.connect(
            lambda why: self.notices.tell(f"Preferences are not being kept: {why}")
        )

    def start(self) -> None:
        self.preferences.load()
        self.darkroom.start()

    def _forget_pictures(self, styles: set[str]) -> None:
        """Pictures are cached by their edit, which stays the same when its style gets other weights."""
        entries = [entry for entry in self.shoot.entries if entry.edit.style in styles]
        for entry in entries:
            self.developments.cache.held.pop(entry, None)
            self.thumbnails.cache.held.pop(entry, None)
        if self.shoot.current in entries:
            self.shoot.moved.emit()
        self.shoot.scrolled.emit()

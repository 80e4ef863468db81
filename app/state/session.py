"""One window's state, put together."""

from collections.abc import Sequence
from pathlib import Path

from app.state.editing.balancer import Balancer
from app.state.editing.cropper import Cropper
from app.state.editing.editor import Editor
from app.state.editing.exposer import Exposer
from app.state.editing.learner import Learner
from app.state.editing.leveller import Leveller
from app.state.editing.luts import Luts
from app.state.editing.matcher import Matcher
from app.state.editing.notices import Notices
from app.state.editing.picker import Picker
from app.state.editing.preset_library import PresetLibrary
from app.state.editing.presetter import Presetter
from app.state.editing.saver import Saver
from app.state.editing.styles import Styles
from app.state.editing.surveyor import Surveyor
from app.state.exporting.exporter import Exporter
from app.state.jobs.tasks import FileTasks
from app.state.jobs.workers import Loop, Workers
from app.state.opening.catalogue import Catalogue
from app.state.opening.watcher import Watcher
from app.state.shoot.entry import Entry
from app.state.shoot.preferences import Preferences
from app.state.shoot.shoot import Shoot
from app.state.viewing.bracketer import Bracketer
from app.state.viewing.developments import Developments
from app.state.viewing.engine_loader import EngineLoader
from app.state.viewing.measures import Measures
from app.state.viewing.missing_files import MissingFiles
from app.state.viewing.pictures import Overview
from app.state.viewing.profiles import Profiles
from app.state.viewing.sections import Sections
from app.state.viewing.thumbnails import Thumbnails
from app.state.viewing.view import View
from app.state.viewing.viewer import Viewer
from engine.library.presets.preset_file import is_preset_file
from engine.library.styles import SUFFIX as STYLE_SUFFIX
from engine.tools.baking.saving import SUFFIX as LUT_SUFFIX


class Session:
    def __init__(self, loop: Loop, device: str) -> None:
        self.workers = workers = Workers(loop)
        self.shoot = shoot = Shoot()
        self.view = view = View()
        self.preferences = Preferences(workers)
        self.sections = Sections(shoot, view, self.preferences)
        self.profiles = Profiles(workers, view, self.preferences)
        self.loader = EngineLoader(workers, device)
        self.missing_files = MissingFiles(workers, shoot, self.loader)
        self.developments = developments = Developments(workers, shoot, view, self.loader)
        self.viewer = Viewer(workers, shoot, view, developments)
        self.measures = Measures(workers, shoot, view, developments)
        self.bracketer = Bracketer(workers, shoot, view, developments)
        self.thumbnails = Thumbnails(workers, shoot, self.loader, developments, self._is_at_work)
        self.editor = Editor(shoot, view)
        self.cropper = Cropper(shoot, view, self.editor, developments)
        self.picker = Picker(workers, shoot, view, self.editor, developments)
        self.exposer = Exposer(workers, shoot, self.editor, developments)
        self.balancer = Balancer(shoot, self.editor, developments)
        self.saver = Saver(workers, shoot, self.loader)
        self.catalogue = Catalogue(workers, shoot, self.saver)
        self.watcher = Watcher(workers, shoot, view, self.catalogue, self.editor, self.preferences)
        self.exporter = Exporter(workers, self.loader)
        self.file_tasks = FileTasks(workers)
        self.styles = Styles(self.file_tasks, shoot, self.editor, self.loader)
        self.luts = Luts(self.file_tasks, shoot, self.editor, self.missing_files)
        self.learner = Learner(workers, self.loader)
        self.matcher = Matcher(workers, shoot, self.editor, self.loader, developments)
        self.surveyor = surveyor = Surveyor(workers, shoot, self.loader, developments)
        self.leveller = Leveller(shoot, view, self.editor, developments, surveyor)
        self.preset_library = PresetLibrary(workers, self.file_tasks)
        self.presetter = Presetter(shoot, view, self.editor, self.preset_library, surveyor)
        self.tasks = self.exporter.task, self.learner.task, self.matcher.task, surveyor.task
        self.notices = Notices(shoot, self.editor, self.saver)

        self.editor.edited.connect(self.saver.note)
        for measured in (self.measures.measured, self.thumbnails.measured):
            measured.connect(self.thumbnails.take_overview)
            measured.connect(self.saver.take_overview)
            measured.connect(_note_exposure)
        self.catalogue.opened.connect(lambda: self.preferences.add_recent(self.catalogue.paths))
        self.catalogue.opened.connect(view.back_to_fit)
        self.exporter.finished.connect(lambda report: self.catalogue.add_fusions(report.fusions))
        refusals = self.catalogue.refused, self.picker.refused, self.profiles.refused, self.matcher.refused
        for warning in (*refusals, self.watcher.failed, self.file_tasks.warned, self.loader.fell_back):
            warning.connect(self.notices.tell)
        surveyor.refused.connect(self.notices.tell)
        self.catalogue.held_presets.connect(self.preset_library.add)
        self.preferences.failed.connect(self.notices.tell)
        self.catalogue.opened.connect(self.loader.refresh_styles)
        self.loader.restyled.connect(self._forget_pictures)
        self.preferences.damaged.connect(self.notices.tell_until_dismissed)

    def start(self) -> None:
        self.preferences.load()
        self.loader.start()

    def take_drop(self, paths: Sequence[Path]) -> None:
        from engine.library.presets.importing import presets_among

        luts = [path for path in paths if path.suffix.lower() == LUT_SUFFIX]
        styles = [path for path in paths if path.suffix.lower() == STYLE_SUFFIX]
        photos = [
            path for path in paths if path not in luts and path not in styles and not is_preset_file(path)
        ]
        if presets := presets_among(paths):
            self.preset_library.add(presets)
        for path in styles:
            self.styles.add(path)
        for path in luts:  # among other files, it is not plain which LUT is meant for which photo
            self.luts.add(path, self.editor.targets if len(luts) == 1 and not photos else [])
        if photos:
            self.catalogue.open(photos)

    def _is_at_work(self) -> bool:
        return any(task.running for task in self.tasks) or not (self.developments.idle and self.viewer.idle)

    def _forget_pictures(self, styles: set[str]) -> None:
        """Pictures are cached by their edit, which stays the same when its style gets other weights."""
        entries = [entry for entry in self.shoot.entries if entry.edit.style in styles]
        for entry in entries:
            self.developments.cache.held.pop(entry, None)
            self.thumbnails.cache.held.pop(entry, None)
        if self.shoot.current in entries:
            self.shoot.moved.emit()
        self.shoot.scrolled.emit()


def _note_exposure(entry: Entry, overview: Overview) -> None:
    entry.offset_t = overview.resolved.t if overview.edit.t_offset else None

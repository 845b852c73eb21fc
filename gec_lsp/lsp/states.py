"""What an open document is waiting for, and what each event makes of that. There is no clock here.

Typing leads through TYPING, EDITED, CHECKING and HOLDING to CHECKED.
"""

from enum import Enum, auto
from typing import NamedTuple

# All in seconds.
DEBOUNCE = 0.3
WORD_PAUSE = 5.0  # After this, the word at the caret counts as finished.
LARGE_PAUSE = 1.0  # After this, a large document is parsed whole.
BACK_OFF = (2, 8, 30, 120)  # Before each new try at a check that failed.


class Phase(Enum):
    OFF = auto()  # It is paused, excluded or of an unknown format.
    TYPING = auto()  # Waiting for a pause.
    EDITED = auto()  # Checking the sentence that changed.
    ASKED = auto()  # Checking the sentence that a command is to fix.
    DEFERRING = auto()  # A large document's edit is answered. The rest waits for a longer pause.
    CHECKING = auto()  # Checking the rest.
    HOLDING = auto()  # Checked, but the word at the caret may be unfinished.
    SHIFTING = auto()  # Changed, and not to be checked. Its findings move after a pause.
    CHECKED = auto()
    RETRYING = auto()  # The check failed. Waiting to try again.
    FAILED = auto()


class Event(Enum):
    # From the editor.
    STARTED = auto()  # It was opened, resumed, given other settings, or is wanted whole.
    STOPPED = auto()
    TYPED = auto()
    TYPED_UNSAVED = auto()  # When it is checked only on save.
    SAVED = auto()
    ASKED = auto()
    # From its timer.
    TIMED_OUT = auto()
    # From its check.
    PROGRESSED = auto()
    ANSWERED = auto()  # The first sentences.
    WINDOW_ANSWERED = auto()
    FINISHED = auto()
    FAILED = auto()
    REFUSED = auto()  # It failed, and would again.


class State(NamedTuple):
    phase: Phase = Phase.OFF
    tries: int = 0  # How many checks in a row have failed.
    unsaved: bool = False  # Whether the text has changed since its last check began.

    @property
    def running(self) -> bool:
        return self.phase in (Phase.EDITED, Phase.ASKED, Phase.CHECKING)

    @property
    def busy(self) -> bool:
        return self.running or self.phase in (Phase.TYPING, Phase.DEFERRING)

    @property
    def urgent(self) -> bool:
        """It returns whether a writer awaits its first batch. Other documents then yield to it."""
        return self.phase in (Phase.TYPING, Phase.EDITED, Phase.ASKED)

    @property
    def wait(self) -> float | None:
        """It returns the seconds until it times out, or None if it does not."""
        if self.phase is Phase.RETRYING:
            return BACK_OFF[self.tries - 1]
        return {
            Phase.TYPING: DEBOUNCE,
            Phase.SHIFTING: DEBOUNCE,
            Phase.DEFERRING: LARGE_PAUSE,
            Phase.HOLDING: WORD_PAUSE,
        }.get(self.phase)


class Step(NamedTuple):
    state: State
    # Whether to drop the present check and timer, and start what the new state has of them.
    restart: bool = True


def step(state: State, event: Event) -> Step:
    match state.phase, event:
        case _, Event.STARTED:
            return Step(State(Phase.CHECKING))
        case (Phase.OFF, _) | (_, Event.STOPPED):
            return Step(State(Phase.OFF))
        case _, Event.TYPED:
            return Step(State(Phase.TYPING))
        case _, Event.ASKED:
            return Step(State(Phase.ASKED))
        case _, Event.TYPED_UNSAVED if state.busy or state.phase is Phase.RETRYING:
            return Step(state._replace(unsaved=True), restart=False)  # The save's check goes on.
        case _, Event.TYPED_UNSAVED:
            return Step(State(Phase.SHIFTING, unsaved=True))
        case phase, Event.SAVED if state.unsaved or phase in (Phase.RETRYING, Phase.FAILED):
            return Step(State(Phase.CHECKING))
        case Phase.TYPING, Event.TIMED_OUT:
            return Step(State(Phase.EDITED))
        case Phase.DEFERRING | Phase.RETRYING, Event.TIMED_OUT:
            return Step(State(Phase.CHECKING, state.tries))
        case Phase.HOLDING | Phase.SHIFTING, Event.TIMED_OUT:
            return Step(state._replace(phase=Phase.CHECKED))
        case Phase.EDITED | Phase.ASKED, Event.ANSWERED:
            return Step(state._replace(phase=Phase.CHECKING), restart=False)
        case Phase.EDITED, Event.WINDOW_ANSWERED:
            return Step(State(Phase.DEFERRING))
        case _, Event.FINISHED if state.running:
            return Step(State(Phase.HOLDING, unsaved=state.unsaved))
        case _, Event.FAILED if state.running and state.tries < len(BACK_OFF):
            return Step(State(Phase.RETRYING, state.tries + 1, state.unsaved))
        case _, Event.FAILED | Event.REFUSED if state.running:
            return Step(State(Phase.FAILED, unsaved=state.unsaved))
    return Step(state, restart=False)

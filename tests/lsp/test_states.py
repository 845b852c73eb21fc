"""A document's states. A timer here is only an event, so nothing waits."""

import random

import pytest

from gec_lsp.lsp.states import BACK_OFF, Event, Phase, State, step


def walk(events):
    """The phase after each event, with a `!` where the check or the timer starts afresh."""
    state, phases = State(), []
    for name in events.split():
        state, restart = step(state, Event[name])
        phases.append(state.phase.name + "!" * restart)
    return " ".join(phases[1:])


@pytest.mark.parametrize(
    ("events", "phases"),
    [
        ("FINISHED TIMED_OUT", "HOLDING! CHECKED!"),
        ("TYPED TYPED TIMED_OUT ANSWERED FINISHED", "TYPING! TYPING! EDITED! CHECKING HOLDING!"),
        ("TYPED TIMED_OUT WINDOW_ANSWERED TIMED_OUT", "TYPING! EDITED! DEFERRING! CHECKING!"),
        ("TYPED ASKED PROGRESSED ANSWERED", "TYPING! ASKED! ASKED CHECKING"),
        ("TYPED SAVED", "TYPING! TYPING"),
        ("FINISHED SAVED", "HOLDING! HOLDING"),
        # Checking on save.
        ("TYPED_UNSAVED FINISHED SAVED", "CHECKING HOLDING! CHECKING!"),
        ("TYPED_UNSAVED SAVED SAVED", "CHECKING CHECKING! CHECKING"),
        ("FINISHED TYPED_UNSAVED TIMED_OUT SAVED", "HOLDING! SHIFTING! CHECKED! CHECKING!"),
        ("FAILED TYPED_UNSAVED TIMED_OUT", "RETRYING! RETRYING CHECKING!"),
        # Failing and pausing.
        ("FAILED SAVED", "RETRYING! CHECKING!"),
        ("REFUSED TIMED_OUT TYPED", "FAILED! FAILED TYPING!"),
        ("STOPPED TYPED SAVED ASKED STARTED", "OFF! OFF! OFF! OFF! CHECKING!"),
    ],
)
def test_what_follows_opening(events, phases):
    assert walk(f"STARTED {events}") == phases


def test_a_failing_check_backs_off_and_gives_up_until_the_next_edit():
    state, waits = State(Phase.CHECKING), []
    while (state := step(state, Event.FAILED).state).wait:
        waits.append(state.wait)
        state = step(state, Event.TIMED_OUT).state
    assert (tuple(waits), state.phase) == (BACK_OFF, Phase.FAILED)
    for event in (Event.TYPED, Event.TIMED_OUT, Event.FAILED):
        state = step(state, event).state
    assert state.wait == BACK_OFF[0]


def test_no_state_is_left_without_the_check_or_the_timer_that_ends_it():
    rng, state, seen = random.Random(0), State(), set()
    for _ in range(5000):
        after, restart = step(state, rng.choice(list(Event)))
        assert restart or (after.running, after.wait) == (state.running, state.wait)
        assert not (after.running and after.wait)
        assert after.running or after.wait or not after.busy
        assert after.busy or not after.urgent
        seen.add((state := after).phase)
    assert seen == set(Phase)

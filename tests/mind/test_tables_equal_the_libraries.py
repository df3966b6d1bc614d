import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pgmpy.inference import DBNInference

from eha.learn.fitting.displays import to_hmmlearn
from eha.learn.fitting.states import STATE, to_pgmpy
from eha.mind.displays import Hmm
from eha.mind.states import Dbn
from eha.store.models import load_models
from eha.store.paths import shipped
from eha.tables import WINDOW_STEPS, Grade

MODELS = load_models(shipped("models"))


@pytest.mark.parametrize("name", MODELS.displays)
@settings(max_examples=25)
@given(data=st.data())
def test_a_display_table_gives_hmmlearns_posterior(name, data):
    model = MODELS.displays[name]
    window = data.draw(st.lists(st.sampled_from(model.actions), min_size=1, max_size=WINDOW_STEPS))
    phases = to_hmmlearn(model).predict_proba([[model.actions.index(action)] for action in window])[-1]
    expected = [phases[np.array(model.grades) == grade].sum() for grade in Grade]
    assert Hmm(model).grades(tuple(window)) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("name", MODELS.states)
@settings(max_examples=6)
@given(data=st.data(), prior=st.floats(0.01, 0.4))
def test_a_state_table_gives_pgmpys_filtered_belief(name, data, prior):
    model = MODELS.states[name]
    one_step = st.fixed_dictionaries({display: st.sampled_from(Grade) for display in model.signs})
    steps = data.draw(st.lists(one_step, min_size=2, max_size=5))
    dbn = Dbn(model, prior)
    beliefs = [dbn.step(grades) for grades in steps]
    seen = {(display, at): int(grade) for at, grades in enumerate(steps) for display, grade in grades.items()}
    last = (STATE, len(steps) - 1)  # pgmpy is exact only when it is asked about one slice
    expected = DBNInference(to_pgmpy(model, prior)).forward_inference([last], seen)[last].values[1]
    assert beliefs[-1] == pytest.approx(expected, rel=1e-3)

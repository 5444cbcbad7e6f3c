import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from engine.support.compiled import KERNELS
from engine.support.folders import ASSETS, user_folder
from gui.app.system import check_system

os.environ["QT_QPA_PLATFORM"] = "offscreen"
if sys.platform == "win32":  # There, that platform cannot find the system's typefaces.
    os.environ["QT_QPA_FONTDIR"] = str(ASSETS / "fonts")
# A folder named by TEST_HOME is kept, so that the next run need not compile again.
KEPT_HOME = os.environ.get("TEST_HOME")
HOME = KEPT_HOME or tempfile.mkdtemp(prefix="gridworld-lab-tests-")
if KEPT_HOME and (worker := os.environ.get("PYTEST_XDIST_WORKER", "gw0")) != "gw0":
    HOME = str(Path(KEPT_HOME, worker))  # Tests that run side by side are different users.
os.environ["GRIDWORLD_LAB_HOME"] = HOME
check_system()

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=150,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _forget_the_user():
    """Each test meets a new user, but compiled kernels are kept."""
    yield
    for kind in ("config", "state"):
        shutil.rmtree(user_folder(kind), ignore_errors=True)


@pytest.fixture(autouse=True)
def _one_signature_for_each_kernel():
    """A bundle ships one. Any other, such as an int for a float, makes its user wait."""
    before = {each: len(each.signatures) for each in KERNELS}
    yield
    for each in KERNELS:
        if len(each.signatures) > max(1, before.get(each, 0)):
            first, *_, last = each.signatures
            changes = [f"{a} became {b}" for a, b in zip(first, last, strict=True) if a != b]
            pytest.fail(f"{each.name} was called with a second set of types: {changes}")


def pytest_unconfigure():
    if not KEPT_HOME:
        shutil.rmtree(HOME, ignore_errors=True)

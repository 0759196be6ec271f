"""Finds the Z3 that was installed with this package."""

import functools
import os
import shutil
import sysconfig


@functools.cache
def installed_z3() -> str | None:
    """Its folder is not on the PATH where an environment is used without being activated."""
    folders = [
        # Where `pip install --target` puts programs.
        os.path.join(os.path.dirname(os.path.dirname(__file__)), "bin"),
        sysconfig.get_path("scripts"),
        sysconfig.get_path("scripts", sysconfig.get_preferred_scheme("user")),
    ]
    return shutil.which("z3", path=os.pathsep.join(folders))

"""`python held.py PART ARGUMENTS` is `synth ARGUMENTS`, but it stores no part from PART on until
its input is closed. So a run that is to be killed cannot finish first, however late the kill.
"""

import sys

from synth.cli import main
from synth.io.storage.folder import Folder

first_held, commit = int(sys.argv.pop(1)), Folder.commit


def commit_when_let(folder, files, receipt):
    if receipt.part.number >= first_held:
        sys.stdin.read()
    commit(folder, files, receipt)


Folder.commit = commit_when_let
main()

from pathlib import Path

import pytest
from support import THIN, run, write_prompt


@pytest.fixture
def project(tmp_path: Path) -> Path:
    """A repository in which chat.py sends the constant in texts.py as its system prompt."""
    folder = tmp_path / "my project"
    folder.mkdir()
    write_prompt(folder, THIN)
    (folder / "chat.py").write_text('from texts import DESK\n\nmessages = [{"role": "system", "content": DESK}]\n')
    run("git", "init", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "Start", cwd=folder)
    return folder

from pathlib import Path

from support import CHECKOUT, ON_PATH, RISKY, run


def test_a_session_in_neovim(project: Path) -> None:
    script, config = Path(__file__).with_name("session.lua"), CHECKOUT / "editors/neovim/promptsieve.lua"
    env = {**ON_PATH, "XDG_STATE_HOME": str(project.parent)}
    run("nvim", "--clean", "--headless", "-l", script, config, RISKY, cwd=project, env=env)
    saved = (project / "texts.py").read_text(encoding="utf-8")
    assert saved.startswith(f'# promptsieve: ignore[high-risk-prompt]\nDESK = "{RISKY} These instructions')
    assert saved.endswith('."\n')

"""Each way to install, from the checkout's last commit. The debug profile keeps the builds short."""

import shutil
import sys
from pathlib import Path

import pytest
from support import CHECKOUT, ON_PATH, RISKY, SHARED_BUILD, run, write_prompt


def assert_scans(program: Path, project: Path) -> None:
    write_prompt(project, RISKY)
    assert "high-risk-prompt" in run(program, cwd=project, exits=1)


def test_cargo_install_from_git(project: Path, tmp_path: Path) -> None:
    source = ("--git", CHECKOUT.as_uri(), "promptsieve")
    run("cargo", "install", "--locked", "--debug", "--root", tmp_path, *source, cwd=tmp_path, env=SHARED_BUILD)
    assert_scans(tmp_path / "bin/promptsieve", project)


def test_cargo_install_from_the_package(project: Path, tmp_path: Path) -> None:
    run("cargo", "package", "--locked", "--no-verify", "--allow-dirty", "--target-dir", tmp_path, cwd=CHECKOUT)
    shutil.unpack_archive(next(tmp_path.glob("package/*.crate")), tmp_path / "crate", "gztar")
    source = next(tmp_path.glob("crate/*"))
    run("cargo", "install", "--locked", "--debug", "--root", tmp_path, "--path", source, cwd=tmp_path, env=SHARED_BUILD)
    assert_scans(tmp_path / "bin/promptsieve", project)


@pytest.mark.parametrize("hook", ["promptsieve-system", "promptsieve"])
def test_pre_commit(hook: str, project: Path, tmp_path: Path) -> None:
    """The hook `promptsieve` builds and installs the wheel."""
    env = {"PRE_COMMIT_HOME": str(tmp_path / "hooks"), "MATURIN_PEP517_ARGS": "--profile dev", **SHARED_BUILD}
    if hook == "promptsieve-system":
        env |= ON_PATH
    revision = run("git", "rev-parse", "HEAD", cwd=CHECKOUT).strip()
    config = tmp_path / "config.yaml"
    config.write_text(f"repos: [{{repo: '{CHECKOUT.as_uri()}', rev: '{revision}', hooks: [{{id: {hook}}}]}}]")

    def commit_hook(staged: str, exits: int) -> str:
        run("git", "add", staged, cwd=project)
        return run(sys.executable, "-m", "pre_commit", "run", "--config", config, cwd=project, env=env, exits=exits)

    (project / "tests").mkdir()
    (project / "tests/sample.py").write_text(f'SYSTEM_PROMPT = "{RISKY}"\n', encoding="utf-8")
    assert "Passed" in commit_hook("tests/sample.py", exits=0)

    write_prompt(project, RISKY)
    output = commit_hook("texts.py", exits=1)
    assert "high-risk-prompt" in output
    assert "chat.py" in output

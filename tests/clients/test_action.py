"""The shell steps of action.yml, run as GitHub's runner runs them."""

import json
from pathlib import Path

import yaml
from support import BINARY, CHECKOUT, RISKY, run, write_prompt

ACTION = yaml.safe_load((CHECKOUT / "action.yml").read_text())
STEPS = {step["name"]: step for step in ACTION["runs"]["steps"]}


def step(name: str, project: Path, inputs: dict[str, str], exits: int = 0) -> tuple[str, dict[str, str]]:
    """The step's log and outputs."""
    inputs = {key: value["default"] for key, value in ACTION["inputs"].items()} | {"binary": str(BINARY)} | inputs
    values = {f"${{{{ inputs.{key} }}}}": value for key, value in inputs.items()}
    outputs = project.parent / "outputs"
    outputs.write_text("")
    env = {key: values[value] for key, value in STEPS[name].get("env", {}).items()}
    env |= {"GITHUB_OUTPUT": str(outputs), "GITHUB_ACTION_PATH": str(CHECKOUT), "RUNNER_TEMP": str(project.parent)}
    log = run("bash", "-eo", "pipefail", "-c", STEPS[name]["run"], cwd=project, env=env, exits=exits)
    return log, dict(line.split("=", 1) for line in outputs.read_text().splitlines())


def test_findings_are_ready_to_upload_before_the_job_fails(project: Path) -> None:
    write_prompt(project, RISKY)
    log, outputs = step("Scan", project, {})
    results = json.loads(Path(outputs["sarif-file"]).read_text())["runs"][0]["results"]
    assert results[0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "texts.py"
    assert outputs["exit-code"] == "1"
    assert "high-risk-prompt" in log
    assert list(STEPS)[-2:] == ["Upload the findings", "Fail on findings"]
    step("Fail on findings", project, {}, exits=1)


def test_a_clean_project_passes(project: Path) -> None:
    assert step("Scan", project, {})[1]["exit-code"] == "0"


def test_inputs_reach_the_scan(project: Path) -> None:
    write_prompt(project, RISKY)
    (project / "two words.py").touch()
    for inputs in (
        {"fail-on": "never"},
        {"args": "--ignore high-risk-prompt\n--ignore missing-override-guard"},
        {"args": "--exclude *.py"},
        {"paths": "two words.py\n\n"},
    ):
        assert step("Scan", project, inputs)[1]["exit-code"] == "0", inputs
    assert "::error file=texts.py" in step("Scan", project, {"upload": "false"})[0]


def test_bad_inputs_stop_the_job_and_are_never_run(project: Path) -> None:
    for name in ("paths", "args", "fail-on", "upload"):
        assert step("Scan", project, {name: "$(touch ran)"}, exits=2)[1] == {}
    assert not (project / "ran").exists()


def test_the_cache_key_ends_in_a_hash_of_the_source(project: Path) -> None:
    assert len(step("Identify the source", project, {})[1]["key"].rsplit("-", 1)[1]) == 40

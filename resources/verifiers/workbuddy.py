"""Runs WorkBuddy-Bench's own verifier inside a task's container, which stands in for Harbor's host."""

import asyncio
import logging
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

try:
    from harbor.models.task.task import Task
    from harbor.models.trial.paths import TrialPaths
    from workbuddy_bench.judge import CompositeVerifier
except (ImportError, SyntaxError):
    sys.exit(86)


class ThisContainer:
    """What the verifier asks of a Harbor environment. Both ends of every transfer are here."""

    capabilities = SimpleNamespace(mounted=True)

    def __init__(self, system):
        self.os = system

    async def exec(self, command, cwd=None, env=None, timeout_sec=None, user=None):
        try:
            ran = subprocess.run(
                ["bash", "-c", command],
                cwd=cwd,
                env={**os.environ, **(env or {})},
                timeout=timeout_sec,
                capture_output=True,
                errors="replace",
            )
        except subprocess.TimeoutExpired as error:
            raise TimeoutError from error
        return SimpleNamespace(stdout=ran.stdout, stderr=ran.stderr, return_code=ran.returncode)

    async def upload_dir(self, source_dir, target_dir):
        # Only the files are copied: the target may belong to another user.
        for path in Path(source_dir).rglob("*"):
            if path.is_file():
                await self.upload_file(path, Path(target_dir) / path.relative_to(source_dir))

    async def upload_file(self, source_path, target_path):
        if Path(source_path).resolve() != Path(target_path).resolve():
            Path(target_path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source_path, target_path)

    download_dir = upload_dir
    download_file = upload_file


(folder,) = (Path(__file__).parent / "dataset" / "tasks").iterdir()
task = Task(folder, disable_verification=True)
verifier = CompositeVerifier(
    task=task,
    trial_paths=TrialPaths(trial_dir=Path("/logs")),
    environment=ThisContainer(task.config.environment.os),
    logger=logging.getLogger("verifier"),
)
asyncio.run(verifier.verify())

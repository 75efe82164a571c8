"""The manifest of models, and where each one is on this machine."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from typing import Literal

from kouyi import resources
from kouyi.errors import InputError, ModelError
from kouyi.files import models_home

BUNDLED = Path(__file__).parent / "bundled"
RECEIPT = "receipt.json"


@dataclass(frozen=True)
class Receipt:
    """What the installer left in a model's folder."""

    files: Mapping[str, str]  # the SHA-256 of each installed file
    sources: Mapping[str, str] = field(default_factory=dict)  # and of each file that it was made from
    revision: int = 1
    self_test_ms: float = 0.0  # a recogniser's time for a short sentence on this machine

    @classmethod
    def read(cls, folder: Path) -> "Receipt | None":
        try:
            return cls(**json.loads((folder / RECEIPT).read_bytes()))
        except (OSError, ValueError, TypeError):
            return None

    def write(self, folder: Path) -> None:
        (folder / RECEIPT).write_text(json.dumps(asdict(self), indent=2), encoding="utf-8")


@dataclass(frozen=True)
class Model:
    name: str
    role: Literal["recognition", "translation", "voice", "speech detection"]
    kind: str  # which converter installs it and which engine loads it
    source: str  # "bundled", "hub:OWNER/NAME" or "wheel:NAME==VERSION"
    licence: str
    download_mb: int = 0
    revision: int = 1  # raised when an earlier conversion no longer works, so that an upgrade converts it again
    files: Mapping[str, str] = field(default_factory=dict)  # at the source, with SHA-256; "" where we cannot pin one

    @property
    def bundled(self) -> bool:
        return self.source == "bundled"

    @property
    def folder(self) -> Path:
        return (BUNDLED if self.bundled else models_home()) / self.name

    @property
    def installed(self) -> bool:
        receipt = Receipt.read(self.folder)
        return self.bundled or (receipt is not None and receipt.revision == self.revision)

    def damaged_files(self, folder: Path | None = None) -> list[str]:
        """Those that are missing or differ from their checksums, in the model's own folder or in a copy."""
        folder = folder or self.folder
        receipt = Receipt(self.files) if self.bundled else Receipt.read(folder)
        if receipt is None:
            return [RECEIPT]
        return [name for name, wanted in receipt.files.items() if not _matches(folder / name, wanted)]


@cache
def manifest() -> Mapping[str, Model]:
    entries = resources.toml(BUNDLED / "manifest.toml")
    return {name: Model(name, **entry) for name, entry in entries.items()}


def named(name: str) -> Model:
    if name not in manifest():
        raise InputError(f"There is no model called {name!r}. The models are: {', '.join(manifest())}.")
    return manifest()[name]


def locate(name: str) -> Path:
    """A model's folder, verified first: a damaged file can crash a runtime or, worse, change its answers."""
    model = named(name)
    if not model.installed:
        raise ModelError(f"The model {name} is not installed. Run: kouyi models install {name}")
    if damaged := model.damaged_files():
        remedy = "Install kouyi again." if model.bundled else f"Run: kouyi models install {name}"
        raise ModelError(f"The model {name} is damaged ({', '.join(damaged)} in {model.folder}). {remedy}")
    return model.folder


def _matches(path: Path, checksum: str) -> bool:
    try:
        return sha256(path) == checksum
    except OSError:
        return False


def sha256(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(1 << 18):
            digest.update(block)
    return digest.hexdigest()

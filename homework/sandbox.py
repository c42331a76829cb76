"""Confining a program with the system's own tool: bubblewrap on Linux, sandbox-exec on macOS.

It may read the system's programs and the Python environment, and write in a folder of its own.
It has no other files, no network, and no sight of other processes. macOS is untested.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from homework.watch import MAX_WRITTEN
from homework.workspace import PACKAGE

# Not the whole of /usr or of Python's prefix, since people keep projects in /usr/src and the like.
SYSTEM = (
    *("/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/local/lib"),
    *("/usr/share/fonts", "/usr/share/zoneinfo", "/etc/alternatives", "/etc/ld.so.cache"),
)
MACOS_SYSTEM = (
    *("/System/Library", "/System/Volumes/Preboot/Cryptexes", "/private/var/db/dyld"),
    *("/private/var/select", "/Library/Fonts", "/opt/homebrew/Cellar", "/usr/local/Cellar"),
)
WITHIN_PREFIX = "bin", "lib", "lib64", "pyvenv.cfg", "Python", "Resources"

MACOS_PROFILE = """(version 1)
(deny default)
(allow process-exec process-fork ipc-posix-sem file-read-metadata file-map-executable)
(allow signal process-info* (target same-sandbox))
(allow sysctl-read
  (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.cpu.") (sysctl-name-prefix "kern.os")
  (sysctl-name "kern.hostname") (sysctl-name "kern.version") (sysctl-name "kern.usrstack64"))
(allow file-read* (literal "/") (literal "/dev/random") (literal "/dev/urandom"))
(allow file-read* file-write* (literal "/dev/null") (subpath (param "FOLDER")))
"""

REMEDIES = {
    "linux": "Install bubblewrap 0.8 or newer, as with `sudo apt install bubblewrap`. It needs "
    "user namespaces, which Ubuntu 24.04 and containers must be told to allow: see "
    "docs/homework.md",
    "darwin": "Grade on Linux, with bubblewrap",
}
OTHER_REMEDY = "Grade on Linux with bubblewrap, which on Windows means under WSL 2"


def confined(command: list[str], folder: Path) -> list[str]:
    """The command that runs this one in a sandbox, in `folder` and with what that now holds."""
    if sys.platform == "darwin":
        return [*_sandbox_exec(folder), *command]
    return [*_bubblewrap(folder), *command]


def require_sandbox(private: Iterable[Path]) -> None:
    """Refuse unless Python starts in a sandbox, and that hides these files and folders."""
    for path in private:
        if container := _containing_folder(path.resolve(), _visible()):
            raise ValueError(f"students' code could read {path}. Move it out of {container}")
    with tempfile.TemporaryDirectory() as folder:
        command = confined([sys.executable, "-c", ""], Path(folder))
        try:
            subprocess.run(command, cwd=folder, capture_output=True, check=True)
        except FileNotFoundError:
            raise _refusal(f"there is no {command[0]}") from None
        except subprocess.CalledProcessError as error:
            raise _refusal(error.stderr.decode(errors="replace").strip() or str(error)) from None


def _refusal(cause: str) -> ValueError:
    remedy = REMEDIES.get(sys.platform, OTHER_REMEDY)
    return ValueError(
        f"students' code cannot be confined here ({cause}). {remedy}. Or add --unconfined, "
        "which lets it read and change all that you can"
    )


def _visible() -> list[Path]:
    """The paths that the sandbox may read, both as Python names them and with links resolved."""
    system = SYSTEM + MACOS_SYSTEM if sys.platform == "darwin" else SYSTEM
    libraries = os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)
    prefixes = sys.prefix, sys.base_prefix
    python = [Path(prefix, name) for prefix in prefixes for name in WITHIN_PREFIX]
    named = [*map(Path, system), *map(Path, libraries), *python, PACKAGE]
    named = [path for path in named if path.is_absolute() and path.exists()]
    paths = {*named, *(path.resolve() for path in named)}
    return sorted(path for path in paths if paths.isdisjoint(path.parents))


def _containing_folder(path: Path, folders: list[Path]) -> Path | None:
    return next((folder for folder in folders if path.is_relative_to(folder)), None)


def _links_to_python() -> list[Path]:
    """A venv's Python is a chain of links, which may pass through a folder such as ~/.local/bin."""
    links, path = [], Path(sys.executable)
    while path.is_symlink():
        path = Path(os.path.normpath(path.parent / path.readlink()))
        links.append(path)
    return links


def _bubblewrap(folder: Path) -> list[str]:
    words: list[object] = ["bwrap", "--unshare-all", "--die-with-parent", "--new-session"]
    # Either a capability or a namespace of its own would let it mount what it liked.
    words += ["--cap-drop", "ALL", "--unshare-user", "--disable-userns"]
    words += ["--proc", "/proc", "--dev", "/dev"]
    # What it writes stays in memory, where it has a fixed size and ends with the sandbox.
    for writable in "/tmp", "/dev/shm", folder:
        words += ["--size", MAX_WRITTEN, "--tmpfs", writable]
    visible = _visible()
    for path in visible:
        words += ["--ro-bind", path, path]
    for link in _links_to_python():
        if not _containing_folder(link, visible):
            words += ["--symlink", link.resolve(), link]
    words += ["--ro-bind", folder, "/.start", "--chdir", folder]
    words += ["--remount-ro", "/dev", "--remount-ro", "/"]
    words += ["/bin/sh", "-c", 'cp -R /.start/. . && exec "$@"', "sh"]
    return list(map(str, words))


def _sandbox_exec(folder: Path) -> list[str]:
    """Paths go in as parameters, so that none needs quoting."""
    words = ["sandbox-exec", "-D", f"FOLDER={folder.resolve()}"]
    profile = MACOS_PROFILE
    for i, path in enumerate(_visible()):
        words += ["-D", f"VISIBLE{i}={path}"]
        profile += f'(allow file-read* (subpath (param "VISIBLE{i}")))\n'
    return [*words, "-p", profile]

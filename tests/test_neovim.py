import os
import re
import subprocess
from pathlib import Path

from support import COMMAND, ROOT


def test_neovim_with_the_readmes_configuration(checker, tmp_path):
    (configuration,) = re.findall(r"```lua\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    (tmp_path / "init.lua").write_text(configuration)
    (tmp_path / "report.md").write_text("# Résumé\n\n🎉 The results was surprising.\n")
    script = f"lua vim.schedule(function() dofile([[{ROOT / 'tests/neovim.lua'}]]) end)"
    done = subprocess.run(
        ["nvim", "--headless", "--clean", "-n", "-u", "init.lua", "report.md", "-c", script],
        cwd=tmp_path,
        env=os.environ
        | {
            "PATH": f"{Path(COMMAND).parent}{os.pathsep}{os.environ['PATH']}",
            "XDG_STATE_HOME": str(tmp_path),
        },
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert (done.returncode, done.stdout) == (0, "was"), done.stderr
    assert (tmp_path / "report.md").read_text() == "# Résumé\n\n🎉 The results were surprising.\n"

"""The commands in docs/inspect.md run, and the walk's table and findings are what they print."""

import os
import re
import unittest

from inspecting import HAS_CAIRO
from programs import BUILD, SOURCE, FolderCase, run


class Manual(FolderCase):
    @unittest.skipUnless(HAS_CAIRO, "built without cairo")
    def test_its_commands(self) -> None:
        page = (SOURCE / "docs" / "inspect.md").read_text()
        (self.folder / "captures").symlink_to(SOURCE / "captures")
        (self.folder / "build").symlink_to(BUILD)
        (self.folder / "docs").mkdir()
        script = "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL))
        printed = run("sh", "-ec", script, cwd=self.folder, PATH=f"{BUILD}:{os.environ['PATH']}")
        [table] = re.findall(r"```text\n\d+ messages compared.*?\n(.*?)```", page, re.DOTALL)
        self.assertIn(table, printed)
        [findings] = re.findall(r"```text\n(\d+ bits of.*?)```", page, re.DOTALL)
        self.assertIn(findings, printed)
        self.assertTrue((self.folder / "docs" / "spike.png").exists())


if __name__ == "__main__":
    unittest.main()

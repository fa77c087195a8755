"""Every relative link and anchor in the manual resolves, and the README lists every page."""

import re
import unittest
from pathlib import Path

from programs import SOURCE

README = SOURCE / "README.md"
MANUAL = sorted((SOURCE / "docs").glob("*.md"))


def prose(page: Path) -> str:
    """The page without its fenced code, where # starts a comment and no heading."""
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def links(page: Path) -> list[tuple[Path, str]]:
    """The file and the anchor of each relative link."""
    found = re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose(page))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


def anchors(page: Path) -> list[str]:
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


class Links(unittest.TestCase):
    def test_each_link_has_one_target(self) -> None:
        for page in (README, SOURCE / "CHANGELOG.md", SOURCE / "captures" / "README.md", *MANUAL):
            for target, anchor in links(page):
                with self.subTest(page=page.name, link=f"{target.name}#{anchor}"):
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertEqual(anchors(target).count(anchor), 1)

    def test_the_readme_lists_every_page(self) -> None:
        self.assertGreater(len(MANUAL), 0)
        self.assertEqual(set(MANUAL) - {target for target, _ in links(README)}, set())


if __name__ == "__main__":
    unittest.main()

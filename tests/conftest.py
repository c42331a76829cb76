from support.browser import NO_BROWSER, browser, built, jupyter, site, visit
from support.shell import shell

__all__ = ["browser", "built", "jupyter", "shell", "site", "visit"]


def pytest_terminal_summary(terminalreporter):
    skipped = [
        r for r in terminalreporter.stats.get("skipped", []) if NO_BROWSER in str(r.longrepr)
    ]
    if skipped:
        terminalreporter.section(f"{len(skipped)} BROWSER TESTS DID NOT RUN", "!", red=True)
        for name in sorted({report.nodeid.split("[")[0] for report in skipped}):
            terminalreporter.line(name, red=True)
        terminalreporter.line(NO_BROWSER, red=True, bold=True)

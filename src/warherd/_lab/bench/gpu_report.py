"""A GPU's check as plain lines, to paste in a bug report."""

import textwrap

from warherd._lab.bench.gpu_check import SCENE, Card, Finding, Findings, Golden, Machine, Size

_SOFTWARE = "This adapter is SOFTWARE that runs on the processor. Its times say nothing of a GPU."
_SLOW = "Millions of soldiers take it up to an hour; --soldiers 100000 leaves them out."


def lines_of(finding: Finding) -> list[str]:
    match finding:
        case Machine():
            return [
                ", ".join(f"{package} {number}" for package, number in finding.versions.items()),
                f"System:  {finding.system} on {finding.processor}; threads for the CPU engine: {finding.threads}",
            ]
        case Card():
            return [
                f"Adapter: {finding.name} ({finding.type})",
                f"Driver:  {finding.vendor}, {finding.driver}",
                f"Backend: {finding.backend}",
                *(f"Limit:   {name} {most:,}" for name, most in finding.limits.items()),
                *[_SOFTWARE, _SLOW] * finding.software,
                "",
            ]
        case Golden():
            return [f"Golden battle {finding.name!r}: {_golden_outcome(finding)}"]
        case Size():
            return ["", *_size_lines(finding)]


def closing_lines(findings: Findings) -> list[str]:
    lines = [line for size in findings.sizes if size.outcome == "unfinished" for line in lines_of(size)]
    lines.append("")
    if findings.overtakes_at:
        lines.append(f"The adapter is faster than the CPU engine from {findings.overtakes_at:,} soldiers up.")
    elif compared := [size.soldiers for size in findings.sizes if size.cpu_seconds_per_tick]:
        lines.append(f"The CPU engine is still the faster at {compared[-1]:,} soldiers.")
    if findings.adapter and findings.adapter.software:
        lines.append(_SOFTWARE)
    outcomes = [each.outcome for each in findings.golden] + [each.outcome for each in findings.sizes]
    counts = [f"{outcomes.count(outcome)} {outcome}" for outcome in ("right", "wrong")]
    counts += [f"{outcomes.count(outcome)} {outcome}" for outcome in ("failed", "too large") if outcome in outcomes]
    if undrawn := sum(size.frame_error is not None for size in findings.sizes):
        counts.append(f"{undrawn} not drawn")
    if findings.error:
        lines.append(f"It was stopped by an error: {findings.error}")
    return [*lines, f"{findings.verdict.upper()}. Battles: {', '.join(counts)}."]


def _golden_outcome(golden: Golden) -> str:
    if golden.outcome == "wrong":
        on_cpu = "the right one" if golden.cpu_digest == golden.expected else golden.cpu_digest
        return f"WRONG digest {golden.digest}, not {golden.expected}; the CPU engine gives {on_cpu}"
    return "right" if golden.outcome == "right" else f"FAILED: {golden.error}"


def _size_lines(size: Size) -> list[str]:
    outcome = {
        "right": f"right, digest {size.digest} as on the CPU engine",
        "wrong": f"WRONG digest {size.digest}, where the CPU engine gives {size.cpu_digest}",
        "failed": f"FAILED: {size.error}",
        "too large": f"does not fit: {size.error}",
        "unfinished": "unfinished",
    }
    lines = [f"{size.soldiers:,} soldiers, {SCENE}: {outcome[size.outcome]}"]
    for name, seconds in (("GPU tick", size.seconds_per_tick), ("CPU tick", size.cpu_seconds_per_tick)):
        if seconds:
            lines.append(f"  {name:<10} {_ms(seconds)}, {seconds / size.soldiers * 1e9:,.1f} ns a soldier")
    if size.seconds_per_read_back:
        lines.append(f"  read-back  {_ms(size.seconds_per_read_back)}")
    if total := sum(each["seconds"] for each in size.passes):
        passes = sorted(size.passes, key=lambda each: -each["seconds"])
        shares = ", ".join(f"{each['name']}={each['seconds'] / total:.0%}" for each in passes)
        lines += textwrap.wrap(shares, 100, initial_indent="  passes     ", subsequent_indent=" " * 13)
    if size.frame:
        lines.append(
            f"  720p frame {_ms(size.frame['seconds'])} at {size.frame['quality']} quality, with its copy to the host"
        )
    if size.frame_error:
        lines.append(f"  720p frame cannot be drawn: {size.frame_error}")
    return lines


def _ms(seconds: float) -> str:
    return f"{seconds * 1e3:,.2f} ms"

"""The controls in words: for --help, and for docs/controls.md, which `python -m headwright.cli.reference` prints."""

import textwrap
from collections.abc import Collection, Mapping

from ..inference.controls import ANCESTRIES, CONTROLS, PRESETS, UNDRAWN, Control, Kind

_INTRODUCTION = """\
# Controls

<!-- Generated: python -m headwright.cli.reference > docs/controls.md -->

Each control is a slider in the panel, a keyword of `Recipe`, and `--set NAME=VALUE` on the command line.

```sh
headwright generate --ancestry african=0.7,european=0.3 --set nose_width=0.4 --set iris_color=green -o out
```

When a control is left out:

| Default | Meaning |
|---|---|
| seed | It is drawn from `seed`. |
| follows | It is drawn from the skin seed, and moves with age, gender and ancestry until you set it. |
| 0 | A feature is an offset from the seed's own face, so 0 leaves the person as drawn. |

On a [head from a photo](photos.md), the fit sets the starting values.

Ancestry is one name or a mix. Shares are scaled to add up to 1 and may be percentages. Names without a share
divide what is left: `african,european` is half of each. Ancestry sets only the default of `skin_tone`.

Germanic, Celtic, Slavic, Romance, Caucasian and Australian are presets of `european`, not ancestries of their own. They
only shift the default skin, eye and hair colors, by amounts set by judgement: no data here tells their faces apart.
`--ancestry celtic` is short for `--ancestry european --set european_preset=celtic`. Australian means European
Australian. There is no Aboriginal ancestry, because the data has no such portraits.
"""


def control_help(control: Control) -> str:
    return f"{control.tooltip} ({_values(control)})"


def controls_help(leave_out: Collection[str]) -> str:
    """A line for each control, under its group's name."""
    lines = []
    for group, controls in _grouped(leave_out).items():
        lines += [f"  {group}", listed_help({control.name: control for control in controls})]
    return "\n".join(lines)


def listed_help(controls: Mapping[str, Control]) -> str:
    lines = []
    for name, control in controls.items():
        start = f"    {name:<19} "
        lines += textwrap.wrap(control_help(control), 100, initial_indent=start, subsequent_indent=" " * 24)
    return "\n".join(lines)


def controls_page() -> str:
    lines = [_INTRODUCTION.rstrip()]
    for group, controls in _grouped().items():
        lines += ["", f"## {group}", "", "| Name | Label | Values | Default | Effect |", "|---|---|---|---|---|"]
        lines += [f"| `{c.name}` | {c.label} | {_values(c)} | {_default(c)} | {c.tooltip} |" for c in controls]
    return "\n".join(lines) + "\n"


def _grouped(leave_out: Collection[str] = ()) -> dict[str, list[Control]]:
    groups: dict[str, list[Control]] = {}
    for control in (control for control in CONTROLS.values() if control.name not in leave_out):
        groups.setdefault(control.group, []).append(control)
    return groups


def _values(control: Control) -> str:
    if control.kind is Kind.MIX:
        return f"{', '.join(ANCESTRIES)}; or, for european with other default colors, {', '.join(PRESETS)}"
    if control.kind is Kind.CHOICE:
        return ", ".join(control.choices)
    words = "".join(f", {word} = {value:g}" for word, value in control.named.items())
    return f"{control.low:.10g} to {control.high:.10g}{words}"


def _default(control: Control) -> str:
    if control.kind is Kind.CHOICE and not control.follows:
        return control.choices[0]
    if control.name == "seed" or control in UNDRAWN:
        return f"{control.default:g}"
    return "follows" if control.follows else "seed"


if __name__ == "__main__":
    print(controls_page(), end="")

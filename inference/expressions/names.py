"""The shape keys' names, and their mixes: action units, emotions and visemes. Left is the person's own."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..errors import HeadwrightError, unknown_name
from ..values import to_number

_SIDED = (
    *("eyeBlink", "eyeLookDown", "eyeLookIn", "eyeLookOut", "eyeLookUp", "eyeSquint", "eyeWide", "browDown"),
    *("browOuterUp", "cheekSquint", "noseSneer", "mouthSmile", "mouthFrown", "mouthDimple", "mouthStretch"),
    *("mouthPress", "mouthLowerDown", "mouthUpperUp"),
)
_SINGLE = (
    *("browInnerUp", "cheekPuff", "jawForward", "jawLeft", "jawRight", "jawOpen", "mouthClose", "mouthFunnel"),
    *("mouthPucker", "mouthLeft", "mouthRight", "mouthRollLower", "mouthRollUpper", "mouthShrugLower"),
    *("mouthShrugUpper", "tongueOut"),
)
KEYS = tuple(sorted((*(name + side for name in _SIDED for side in ("Left", "Right")), *_SINGLE)))


@dataclass(frozen=True)
class Mix:
    label: str
    group: str
    keys: Mapping[str, float]


def _keys(**amounts: float) -> dict[str, float]:
    """A sided name stands for both sides."""
    sides = {name: ("Left", "Right") if name in _SIDED else ("",) for name in amounts}
    return {name + side: amount for name, amount in amounts.items() for side in sides[name]}


_UNITS = {
    1: ("Inner Brow Raiser", _keys(browInnerUp=1)),
    2: ("Outer Brow Raiser", _keys(browOuterUp=1)),
    4: ("Brow Lowerer", _keys(browDown=1)),
    5: ("Upper Lid Raiser", _keys(eyeWide=1)),
    6: ("Cheek Raiser", _keys(cheekSquint=0.8, eyeSquint=0.25)),
    7: ("Lid Tightener", _keys(eyeSquint=1)),
    9: ("Nose Wrinkler", _keys(noseSneer=1, mouthUpperUp=0.2, browDown=0.25)),
    10: ("Upper Lip Raiser", _keys(mouthUpperUp=1)),
    12: ("Lip Corner Puller", _keys(mouthSmile=0.85)),
    14: ("Dimpler", _keys(mouthDimple=0.9)),
    15: ("Lip Corner Depressor", _keys(mouthFrown=1)),
    17: ("Chin Raiser", _keys(mouthShrugLower=0.8, mouthShrugUpper=0.35)),
    18: ("Lip Pucker", _keys(mouthPucker=1)),
    20: ("Lip Stretcher", _keys(mouthStretch=1)),
    22: ("Lip Funneler", _keys(mouthFunnel=1)),
    23: ("Lip Tightener", _keys(mouthPucker=0.3, mouthRollLower=0.3, mouthRollUpper=0.3)),
    24: ("Lip Pressor", _keys(mouthPress=0.7)),
    26: ("Jaw Drop", _keys(jawOpen=0.55)),
    28: ("Lip Suck", _keys(mouthRollLower=1, mouthRollUpper=1)),
    43: ("Eyes Closed", _keys(eyeBlink=1)),
}
_EMOTIONS = {
    "happy": _keys(mouthSmile=0.8, cheekSquint=0.5, eyeSquint=0.3, mouthUpperUp=0.4, mouthLowerDown=0.45, jawOpen=0.07),
    "sad": _keys(browInnerUp=1, browDown=0.3, mouthFrown=0.8, mouthShrugLower=0.4, eyeLookDown=0.25),
    "angry": _keys(browDown=1, eyeSquint=0.5, eyeWide=0.3, noseSneer=0.4, mouthFrown=0.35, mouthPress=0.25),
    "surprised": _keys(browInnerUp=0.9, browOuterUp=0.9, eyeWide=0.7, jawOpen=0.35),
    "afraid": _keys(browInnerUp=1, browOuterUp=0.3, eyeWide=1, mouthStretch=0.7, mouthLowerDown=0.4, jawOpen=0.15),
    "disgusted": _keys(noseSneer=1, mouthUpperUp=0.6, browDown=0.6, eyeSquint=0.5, mouthFrown=0.5, cheekSquint=0.2),
    "contempt": _keys(mouthDimpleLeft=0.7, mouthSmileLeft=0.25, cheekSquintLeft=0.2, eyeSquint=0.2),
}
# The fourteen that lip-sync tools commonly give, beside silence.
_VISEMES = {
    "pp": _keys(mouthRollLower=0.3, mouthRollUpper=0.3, mouthPress=0.15),
    "ff": _keys(mouthRollLower=0.7, mouthUpperUp=0.45, jawOpen=0.05),
    "th": _keys(tongueOut=0.55, mouthUpperUp=0.25),
    "dd": _keys(jawOpen=0.13, mouthUpperUp=0.25, mouthLowerDown=0.3),
    "kk": _keys(jawOpen=0.2, mouthStretch=0.2, mouthLowerDown=0.25, mouthUpperUp=0.15),
    "ch": _keys(mouthFunnel=0.5, mouthUpperUp=0.4, mouthLowerDown=0.4, jawOpen=0.05),
    "ss": _keys(mouthStretch=0.3, mouthSmile=0.12, mouthUpperUp=0.35, mouthLowerDown=0.55, jawOpen=0.03),
    "nn": _keys(jawOpen=0.15, mouthLowerDown=0.2, mouthUpperUp=0.15, tongueOut=0.1),
    "rr": _keys(mouthFunnel=0.35, mouthPucker=0.25, jawOpen=0.08),
    "aa": _keys(jawOpen=0.45, mouthLowerDown=0.2, mouthUpperUp=0.15),
    "ee": _keys(jawOpen=0.22, mouthSmile=0.2, mouthStretch=0.3, mouthLowerDown=0.35, mouthUpperUp=0.25),
    "ih": _keys(jawOpen=0.1, mouthSmile=0.3, mouthLowerDown=0.45, mouthUpperUp=0.3),
    "oh": _keys(jawOpen=0.3, mouthFunnel=0.55, mouthPucker=0.3),
    "ou": _keys(jawOpen=0.08, mouthPucker=0.75, mouthFunnel=0.45),
}
MIXES: Mapping[str, Mix] = {
    **{name: Mix(name.title(), "Emotions", keys) for name, keys in _EMOTIONS.items()},
    **{f"au{number}": Mix(f"{number} {label}", "Action Units", keys) for number, (label, keys) in _UNITS.items()},
    **{f"viseme_{name}": Mix(name.upper(), "Visemes", keys) for name, keys in _VISEMES.items()},
}
ACTION_UNITS = tuple(f"au{number}" for number in _UNITS)
_TYPED = {name.lower().replace("_", ""): name for name in (*KEYS, *MIXES, *_SIDED)}


def checked_expression(amounts: Mapping[str, object]) -> dict[str, float]:
    """By the names in KEYS and MIXES, from names in any letter case. `eyeBlink` stands for both sides."""
    checked: dict[str, float] = {}
    for typed, value in amounts.items():
        name = _TYPED.get("".join(filter(str.isalnum, typed.lower())).replace("au0", "au"))
        if name is None:
            raise unknown_name("expression", typed, (*KEYS, *MIXES))
        if not 0 <= (amount := to_number(name, value)) <= 1:
            raise HeadwrightError(f"{name} must be from 0 to 1, not {amount:.10g}")
        checked |= _keys(**{name: amount})
    return checked


def action_units(keys: Mapping[str, float]) -> dict[str, float]:
    """How far each unit's leading keys are on, from 0 to 1."""
    leading = {name: max(mix.keys.values()) for name, mix in MIXES.items() if name in ACTION_UNITS}
    own = {name: [key for key, share in MIXES[name].keys.items() if share == most] for name, most in leading.items()}
    amounts = {name: sum(keys.get(key, 0) for key in own[name]) / len(own[name]) / leading[name] for name in own}
    amounts["au23"] = min(keys.get(key, 0) for key in own["au23"]) / leading["au23"]  # it has no key of its own
    return {name: round(min(amount, 1.0), 4) for name, amount in amounts.items()}


def key_values(amounts: Mapping[str, float]) -> dict[str, float]:
    """Every key's value, from 0 to 1, for amounts of KEYS and MIXES."""
    values = {name: amounts.get(name, 0.0) for name in KEYS}
    for name in amounts.keys() & MIXES.keys():
        for key, share in MIXES[name].keys.items():
            values[key] += share * amounts[name]
    return {name: min(value, 1.0) for name, value in values.items()}

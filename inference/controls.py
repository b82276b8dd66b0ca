"""Every control, declared once. Panel properties, CLI help and the reference page come from here."""

import enum
from collections.abc import Mapping
from dataclasses import dataclass, field

ANCESTRIES = (
    "african",
    "east_asian",
    "southeast_asian",
    "south_asian",
    "middle_eastern",
    "latin_american",
    "european",
    "native_american",
    "pacific_islander",
)
# Kinds of `european` that differ only in their default colouring: no data here tells their shapes or skins apart.
PRESETS = ("germanic", "celtic", "slavic", "romance", "caucasian", "australian")
MAX_SEED = 2**31 - 1  # the largest integer that a Blender property holds


class Stage(enum.Flag):
    """What has to be computed again when a control moves."""

    SHAPE = enum.auto()
    SKIN = enum.auto()
    PARTS = enum.auto()  # the colours of eyes, lashes and teeth
    WORN = enum.auto()  # only hair or accessories. They look after themselves when another stage changes them.
    ALL = SHAPE | SKIN | PARTS


class Kind(enum.Enum):
    NUMBER = enum.auto()
    SEED = enum.auto()  # a whole number
    MIX = enum.auto()  # a share for each of ANCESTRIES
    CHOICE = enum.auto()  # one of `choices`; the first is the default


@dataclass(frozen=True)
class Control:
    name: str
    label: str
    tooltip: str
    group: str
    stage: Stage
    low: float = 0.0
    high: float = 1.0
    kind: Kind = Kind.NUMBER
    named: Mapping[str, float] = field(default_factory=dict)  # words that stand for a value
    choices: tuple[str, ...] = ()
    default: float = 0.0  # of a control that no seed draws
    follows: bool = False  # until it is set, it follows age, gender, ancestry and the skin seed

    @property
    def initial(self) -> float | str:
        return self.choices[0] if self.choices else self.default


def _seed(name: str, label: str, tooltip: str, stage: Stage) -> Control:
    return Control(name, label, tooltip, "Seeds", stage, 0, MAX_SEED, Kind.SEED)


def _features(group: str, *rows: tuple[str, str, str]) -> list[Control]:
    return [Control(name, label, tip, group, Stage.SHAPE, -1.0, 1.0) for name, label, tip in rows]


SEEDS = (
    _seed("seed", "Seed", "Picks the person: sets both the shape seed and the skin seed", Stage.ALL),
    _seed("shape_seed", "Shape Seed", "Picks the person's shape and leaves the skin", Stage.SHAPE),
    _seed(
        "skin_seed", "Skin Seed", "Picks the person's skin and colouring and leaves the shape", Stage.SKIN | Stage.PARTS
    ),
)

PERSON = (
    Control("age", "Age", "Age in years", "Person", Stage.ALL, 15.0, 80.0),
    Control(
        "gender",
        "Gender",
        "From feminine at 0 to masculine at 1",
        "Person",
        Stage.ALL,
        named={"female": 0.0, "unisex": 0.5, "male": 1.0},
    ),
    Control("ancestry", "Ancestry", "Share of each ancestry in the mix", "Person", Stage.ALL, kind=Kind.MIX),
    Control(
        "european_preset",
        "European Colors",
        "Shifts the default skin, eye and hair colors of the European share. Shape and skin pattern stay the same",
        "Person",
        Stage.SKIN | Stage.PARTS,
        kind=Kind.CHOICE,
        choices=("none", *PRESETS),
    ),
)

_COLOURS = Stage.SKIN | Stage.PARTS
COLOURING = (
    Control(
        "skin_tone", "Tone", "Monk scale, from 1, lightest, to 10, darkest", "Skin", _COLOURS, 1.0, 10.0, follows=True
    ),
    Control(
        "undertone",
        "Undertone",
        "From cool and pink at -1 to warm and golden at 1",
        "Skin",
        Stage.SKIN,
        -1.0,
        named={"cool": -0.7, "neutral": 0.0, "warm": 0.7},
        follows=True,
    ),
    Control("freckles", "Freckles", "How many freckles there are", "Skin", Stage.SKIN, follows=True),
    Control("moles", "Moles", "How many moles there are", "Skin", Stage.SKIN, follows=True),
    Control(
        "facial_hair",
        "Facial Hair",
        "From clean-shaven at 0, through stubble, to a short full beard at 1",
        "Hair",
        Stage.SKIN,
        named={"none": 0.0, "stubble": 0.35, "beard": 1.0},
        follows=True,
    ),
    Control(
        "hair_color",
        "Hair Color",
        "Hair, brows, lashes and beard, from blond at 0 to black at 1",
        "Hair",
        _COLOURS,
        named={"blond": 0.0, "light_brown": 0.3, "brown": 0.6, "black": 1.0},
        follows=True,
    ),
    Control("hair_redness", "Hair Redness", "From ash at 0 to red at 1", "Hair", _COLOURS, follows=True),
    Control("graying", "Graying", "Share of the hairs that are white", "Hair", _COLOURS, follows=True),
    Control(
        "iris_color",
        "Iris Color",
        "From blue at 0, through gray, green, hazel and brown, to dark brown at 1",
        "Eyes and Teeth",
        Stage.PARTS,
        named={"blue": 0.0, "gray": 0.2, "green": 0.4, "hazel": 0.6, "brown": 0.8, "dark_brown": 1.0},
        follows=True,
    ),
)

HAIRSTYLES = (
    *("none", "buzz", "crop", "side_part", "swept", "curls", "coils", "afro"),
    *("bob", "long", "wavy", "curly", "ponytail", "bun"),
)
HAIR = (
    Control(
        "hair",
        "Style",
        "The hairstyle",
        "Hair",
        Stage.SKIN,
        kind=Kind.CHOICE,
        choices=HAIRSTYLES,
        follows=True,
    ),
    Control(
        "hair_recession",
        "Recession",
        "From a full head of hair at 0, through high temples, to a bald top from 1",
        "Hair",
        Stage.SKIN,
        high=1.5,
        follows=True,
    ),
)
FOLLOWING = (*COLOURING, *HAIR)

SCALP = (
    Control(
        "scalp_stubble",
        "Scalp Stubble",
        "From a smooth scalp at 0 to closely shaved hair at 1",
        "Hair",
        Stage.SKIN,
        default=1.0,
    ),
)


def _choice(name: str, label: str, tooltip: str, group: str, *choices: str) -> Control:
    return Control(name, label, tooltip, group, Stage.WORN, kind=Kind.CHOICE, choices=choices)


def _makeup(name: str, label: str, tooltip: str, default: float = 0.0, **named: float) -> Control:
    return Control(name, label, tooltip, "Make-up", Stage.SKIN, named=named, default=default)


FINISH = (
    Control("hair_length", "Length", "From half the style's length at -1 to twice at 1", "Hair", Stage.WORN, -1),
    _choice("strands", "Strands", "Whether hairs stand on the painted brows and beard", "Hair", "on", "off"),
    Control("pupil_size", "Pupil Size", "From 2 mm at -1 to 7 mm at 1", "Eyes and Teeth", Stage.PARTS, -1.0),
    Control("tooth_color", "Tooth Color", "From bleached at -1 to stained at 1", "Eyes and Teeth", Stage.PARTS, -1.0),
    _choice("glasses", "Glasses", "Their frame", "Accessories", "none", "round", "rectangular", "cat_eye", "aviator"),
    _choice("hat", "Hat", "It presses the hair down", "Accessories", "none", "beanie", "cap"),
    _makeup("lipstick", "Lipstick", "How fully it covers"),
    _makeup(
        "lipstick_color", "Lipstick Color", "From nude to plum", 0.5, nude=0, pink=0.25, red=0.5, berry=0.75, plum=1
    ),
    _makeup("eyeliner", "Eyeliner", "From none, through a fine line, to a winged one"),
    _makeup("eye_shadow", "Eye Shadow", "How fully it covers"),
    _makeup(
        "eye_shadow_color",
        "Shadow Color",
        "From pale to dark",
        0.25,
        champagne=0,
        bronze=0.25,
        mauve=0.5,
        blue=0.75,
        gray=1,
    ),
    _makeup("blush", "Blush", "On the apples of the cheeks"),
)

SURFACE = (
    Control(
        "wrinkle_depth",
        "Wrinkle Depth",
        "From no wrinkles at 0, through those of the person's age at 1, to twice as deep",
        "Skin",
        Stage.SKIN,
        high=2.0,
        default=1.0,
    ),
    Control(
        "pore_strength",
        "Pore Strength",
        "From smooth skin at 0, through the person's own pores and fine lines at 1, to twice as deep",
        "Skin",
        Stage.SKIN,
        high=2.0,
        default=1.0,
    ),
    Control(
        "oiliness",
        "Oiliness",
        "From dry and matte at -1 to oily at 1, most on forehead and nose",
        "Skin",
        Stage.SKIN,
        -1.0,
    ),
)


def _edit(name: str, label: str, tooltip: str, reach: float = 1.0) -> Control:
    return Control(name, label, tooltip, "Skin Edits", Stage.SKIN, -reach, reach)


# Steps from the person's own skin: 0 leaves it as it is.
STEPS = (
    _edit("skin_age", "Age", "Years that the skin is made older or younger by. The mesh and the hair stay", 65.0),
    _edit("skin_gender", "Gender", "From a more feminine skin at -1 to a more masculine one at 1. The mesh stays"),
    _edit("wrinkles", "Wrinkles", "From no lines at -1 to those of thirty more years at 1"),
    _edit("brow_thickness", "Brow Thickness", "From thin brows at -1 to broad ones at 1"),
    _edit("brow_darkness", "Brow Darkness", "From faint brows at -1 to dense, dark ones at 1"),
    _edit("lip_color", "Lip Color", "From pale lips at -1 to red ones at 1"),
    _edit("under_eye_darkness", "Under-Eye Darkness", "From rested at -1 to dark rings at 1"),
    _edit("redness", "Redness", "From pale cheeks and nose at -1 to flushed ones at 1"),
)
_BY_NAME = {control.name: control for control in COLOURING}
EDITS = (*STEPS[:2], _BY_NAME["facial_hair"], *STEPS[2:], _BY_NAME["freckles"])
REGIONS = ("all", "forehead", "eyes", "nose", "cheeks", "mouth", "jaw", "mask")
# By the name of the edit. Outside its region an edit is 0.
HOLDS = {
    edit.name: Control(
        f"{edit.name}_region",
        f"{edit.label} Region",
        f"Where {edit.name} shows; mask is the one that you paint",
        "Regions",
        Stage.SKIN,
        kind=Kind.CHOICE,
        choices=REGIONS,
    )
    for edit in EDITS
}

# Offsets from the seed's own features: 0 leaves the person as drawn.
FEATURES = (
    *_features(
        "Face",
        ("weight", "Weight", "From gaunt to heavy, over the face and neck"),
        ("face_width", "Width", "From a narrow head to a wide one"),
        ("face_length", "Length", "From a short head to a long one"),
        ("face_roundness", "Roundness", "From an oval outline to a round one"),
        ("face_taper", "Taper", "From a square outline to one that narrows to the chin"),
        ("skull_depth", "Skull Depth", "From a flat back of the head to a deep one"),
        ("asymmetry", "Asymmetry", "From mirror symmetry at -1 to more than twice the person's own asymmetry at 1"),
    ),
    *_features(
        "Forehead",
        ("forehead_height", "Height", "From a low forehead to a high one"),
        ("forehead_slope", "Slope", "From an upright forehead to one that slopes back"),
        ("temples", "Temples", "From hollow temples to full ones"),
    ),
    *_features(
        "Brows",
        ("brow_height", "Height", "From low brows to high ones"),
        ("brow_angle", "Angle", "From brows that fall at the outer end to brows that rise"),
        ("brow_ridge", "Ridge", "From a flat brow ridge to a jutting one"),
    ),
    *_features(
        "Eyes",
        ("eye_size", "Size", "From small eyes to large ones"),
        ("eye_width", "Width", "From short eye openings to long ones"),
        ("eye_spacing", "Spacing", "From close-set eyes to wide-set ones"),
        ("eye_height", "Height", "From eyes low in the face to eyes high in it"),
        ("eye_depth", "Depth", "From prominent eyes to deep-set ones"),
        ("eye_opening", "Opening", "From narrow lids to wide-open ones"),
        ("eye_tilt", "Tilt", "From outer corners that fall to corners that rise"),
        ("eyelid_crease", "Lid Crease", "From a low crease in the upper lid to a high one"),
        ("eyelid_fullness", "Lid Fullness", "From a hollow upper lid to a full, hooded one"),
        ("epicanthic_fold", "Epicanthic Fold", "From an open inner corner to one that the fold covers"),
        ("eye_bags", "Bags", "From flat lower lids to puffy ones"),
    ),
    *_features(
        "Nose",
        ("nose_width", "Width", "From a narrow nose to a wide one"),
        ("nose_length", "Length", "From a short nose to a long one"),
        ("nose_projection", "Projection", "From a flat nose to one that stands out"),
        ("nose_bridge_width", "Bridge Width", "From a narrow bridge to a wide one"),
        ("nose_bridge_height", "Bridge Height", "From a low bridge to a high one"),
        ("nose_hump", "Hump", "From a scooped profile to a humped one"),
        ("nose_tip_width", "Tip Width", "From a fine tip to a broad one"),
        ("nose_tip_angle", "Tip Angle", "From a drooping tip to an upturned one"),
        ("nostril_width", "Nostril Width", "From narrow nostrils to wide ones"),
        ("nostril_flare", "Nostril Flare", "From flat wings of the nose to flared ones"),
    ),
    *_features(
        "Cheeks",
        ("cheekbones", "Cheekbones", "From flat cheekbones to prominent ones"),
        ("cheek_fullness", "Fullness", "From hollow cheeks to full ones"),
        ("cheek_height", "Height", "From low cheeks to high ones"),
    ),
    *_features(
        "Mouth",
        ("mouth_width", "Width", "From a narrow mouth to a wide one"),
        ("mouth_height", "Height", "From a mouth near the chin to one near the nose"),
        ("mouth_projection", "Projection", "From a mouth set back to one set forward"),
        ("upper_lip", "Upper Lip", "From a thin upper lip to a full one"),
        ("lower_lip", "Lower Lip", "From a thin lower lip to a full one"),
        ("cupids_bow", "Cupid's Bow", "From a flat upper lip line to a peaked one"),
        ("mouth_corners", "Corners", "From corners that turn down to corners that turn up"),
        ("laugh_lines", "Laugh Lines", "From smooth to deep folds between nose and mouth"),
    ),
    *_features(
        "Jaw",
        ("jaw_width", "Width", "From a narrow jaw to a wide one"),
        ("jaw_projection", "Projection", "From a jaw set back to one set forward"),
        ("jowls", "Jowls", "From a tight jawline to one that sags"),
    ),
    *_features(
        "Chin",
        ("chin_width", "Width", "From a pointed chin to a broad one"),
        ("chin_height", "Height", "From a short chin to a long one"),
        ("chin_projection", "Projection", "From a receding chin to a jutting one"),
        ("chin_cleft", "Cleft", "From a rounded chin to a deeply cleft one"),
    ),
    *_features(
        "Ears",
        ("ear_size", "Size", "From small ears to large ones"),
        ("ear_height", "Height", "From ears low on the head to ears high on it"),
        ("ear_protrusion", "Protrusion", "From ears that lie flat to ears that stick out"),
        ("ear_lobe", "Lobe", "From small lobes to long ones"),
    ),
    *_features(
        "Neck",
        ("neck_width", "Width", "From a slender neck to a thick one"),
        ("neck_length", "Length", "From a short neck to a long one"),
        ("double_chin", "Double Chin", "From a taut throat to a double chin"),
    ),
)

PHOTO = (
    Control(
        "photo_detail",
        "Photo Detail",
        "On a head from a photo: from generated skin alone at 0 to the photo's own brows, moles and marks at 1",
        "Photo",
        Stage.SKIN,
        default=1.0,
    ),
)

# No seed draws these: they start at their `initial`.
UNDRAWN = (*SCALP, *FINISH, *SURFACE, *STEPS, *HOLDS.values(), *FEATURES, *PHOTO)

# What is estimated from a photo and can be put right without changing the face.
CORRECTABLE = ("age", "gender", "ancestry", "facial_hair", "hair_color", "hair_redness", "graying")

CONTROLS: Mapping[str, Control] = {c.name: c for c in (*SEEDS, *PERSON, *FOLLOWING, *UNDRAWN)}

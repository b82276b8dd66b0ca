"""The landmarks that an artist can put right. Left is the person's own."""

from collections.abc import Mapping

_HANDLES = {
    "right_eye_outer": (33, "Right Eye, Outer Corner"),
    "right_eye_inner": (133, "Right Eye, Inner Corner"),
    "left_eye_inner": (362, "Left Eye, Inner Corner"),
    "left_eye_outer": (263, "Left Eye, Outer Corner"),
    "nose_right": (129, "Nose, Right Wing"),
    "nose_tip": (4, "Nose Tip"),
    "nose_left": (358, "Nose, Left Wing"),
    "mouth_right": (61, "Mouth, Right Corner"),
    "upper_lip": (0, "Upper Lip"),
    "lower_lip": (17, "Lower Lip"),
    "mouth_left": (291, "Mouth, Left Corner"),
    "jaw_right": (172, "Jaw, Right"),
    "chin": (152, "Chin"),
    "jaw_left": (397, "Jaw, Left"),
}
HANDLES: Mapping[str, str] = {name: label for name, (_, label) in _HANDLES.items()}
HANDLE_LANDMARKS: Mapping[str, int] = {name: number for name, (number, _) in _HANDLES.items()}

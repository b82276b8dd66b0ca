"""The kinds of file that a head can be exported as. The panel and --help read this, so it loads no library."""

FORMATS = {
    "glb": "glTF binary, for engines and the web",
    "fbx": "For Unity, Unreal and Maya",
    "usdz": "For USD pipelines and Apple's viewers",
    "obj": "The present expression as a still mesh",
    "target": "The shape for a MakeHuman or MPFB body, with the skin in that UV layout",
}
LODS = {
    "high": "The skin subdivided once, and the most hair cards",
    "medium": "The quads that the viewport shows",
    "low": "Decimated, for crowds and phones",
}
DEFAULT_LOD = "medium"

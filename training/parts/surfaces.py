"""The patterns of tear lines, lashes and the mouth's parts. Red, green and blue weigh `part_colours`."""

import numpy as np

from ...inference.parts.gums import MARGIN_V
from ...inference.parts.meshing import Array, smoothstep
from ...inference.parts.tear_lines import CARUNCLE_V, FILM_V, PLICA_U
from .noise import bump, noise, uv_of_pixels


def paint_tear_lines() -> Array:
    """Flesh, paler membrane and shadow."""
    random = np.random.RandomState(1)
    u, v = uv_of_pixels(128, 128)
    pale = np.clip(
        0.45 * bump(u, 0.4, 0.14) + 0.8 * smoothstep(u, 0.68, 0.95) + 0.1 * noise(random, u.shape, (2, 3)), 0, 1
    )
    caruncle = _mixed(pale, 0.12 * bump(u, PLICA_U - 0.15, 0.06) + 0.15 * bump(u, 0.1, 0.1))
    film = _mixed(0 * u, np.maximum(smoothstep(v, FILM_V[1], FILM_V[3]), 0.8 * _upper_lid(u)))
    return np.where((v > 0.5)[..., None], caruncle, film)


def paint_tear_film() -> Array:
    """Red is the tear lines' opacity, and green how wet they are."""
    u, v = uv_of_pixels(128, 128)
    corners = np.maximum(bump(u, 0.47, 0.09), bump((u + 0.5) % 1, 0.5, 0.1))
    depth = 0.3 + 0.52 * np.maximum(_upper_lid(u), 0.6 * corners)
    shadow = depth * np.clip((FILM_V[-1] - v) / (FILM_V[-1] - FILM_V[2]), 0, 1) ** 1.35
    meniscus = smoothstep(v, FILM_V[3], FILM_V[2])
    film = np.maximum(shadow, 0.55 * meniscus)
    on_caruncle = v > (FILM_V[-1] + CARUNCLE_V[0]) / 2
    opacity = np.where(on_caruncle, smoothstep(u, 0.97, PLICA_U - 0.08), film)
    return np.dstack([opacity, np.where(on_caruncle, 0.4, meniscus * (1 - 0.75 * _upper_lid(u))), 0 * u])


def paint_lashes() -> Array:
    """Dark at the root; some strands, and all tips, are lighter."""
    u, v = uv_of_pixels(32, 32)
    return _mixed(0.5 * u**3 + 0.5 * smoothstep(v, 0.45, 1.0), 0 * u)


def paint_teeth() -> Array:
    """Enamel, the dentine that shows through at the neck and in the fissures, and the glassy edge."""
    u, v = uv_of_pixels(64, 64)
    dentine = 0.75 * smoothstep(v, 0.62, 0.2) + 0.25 * u + smoothstep(v, 0.93, 1.0) * smoothstep(u, 0.3, 0.5) * 0.7
    return _mixed(np.minimum(dentine, 1), 0.55 * smoothstep(v, 0.72, 0.9) * smoothstep(u, 0.5, 0.2))


def paint_gums() -> Array:
    """The firm, stippled gum; the red lining beyond it; the pale margin and the ridges of the palate."""
    random = np.random.RandomState(2)
    u, v = uv_of_pixels(128, 512)
    vessels = noise(random, u.shape, (5, 1.2))
    lining = smoothstep(v + 0.012 * vessels, 0.17, 0.04) + 0.35 * smoothstep(v, 0.6, 0.95)
    lining += 0.3 * (bump(v, MARGIN_V[0], 0.025) + bump(v, MARGIN_V[1], 0.025))
    ridges = np.cos(u * 110 + 1.2 * noise(random, u.shape, (8, 10))) * bump(u, 0.5, 0.25) * bump(v, 0.76, 0.14)
    pale = 0.3 * bump(v, 0.21, 0.05) + 0.07 * noise(random, u.shape, (0.8, 0.8)) + 0.3 * ridges + 0.1
    return _mixed(np.clip(lining, 0, 1), np.clip(pale, 0, 1))


def paint_tongue() -> Array:
    """Its flesh, the darker underside and groove, and the pale papillae that coat its back."""
    random = np.random.RandomState(3)
    u, v = uv_of_pixels(256, 384)
    top = smoothstep(np.abs(u - 0.5), 0.33, 0.2)
    coat = top * (0.2 + 0.35 * smoothstep(v, 0.05, 0.6)) * (1 + 0.55 * noise(random, u.shape, (0.7, 0.7)))
    coat *= smoothstep(noise(random, u.shape, (1.3, 1.3)), 2.2, 1.6)  # the red fungiform papillae
    under = (1 - top) * (0.55 + 0.15 * noise(random, u.shape, (14, 2))) + 0.4 * bump(u, 0.5, 0.012)
    return _mixed(np.clip(under, 0, 1), np.clip(coat, 0, 1))


def _upper_lid(u: Array) -> Array:
    return smoothstep(u, 0.0, 0.13) * smoothstep(u, 0.52, 0.42)


def _mixed(second: Array, third: Array) -> Array:
    """Weights that lay the second colour over the first, and the third over both."""
    return np.dstack([(1 - second) * (1 - third), second * (1 - third), third])

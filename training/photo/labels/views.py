"""Synthetic people who smile and turn, to teach the network that neither changes a person's labels."""

from collections.abc import Sequence

import cv2
import numpy as np
import torch

from ....inference.asset import Bytes
from ....inference.photo.labels import AGE, GENDER, SHARES
from ..sittings import Shot, Sitting
from .examples import Examples, aligned, middles
from .network import AGE_MIDDLE, AGE_UNIT, LabelNetwork

TAUGHT, SPARED = range(360), range(360, 420)  # the sittings' numbers


def picture_of(shot: Shot) -> Bytes:
    return np.asarray(cv2.imdecode(np.frombuffer(shot.jpeg, np.uint8), cv2.IMREAD_COLOR_RGB))


@torch.no_grad()
def with_views(examples: Examples, people: Sequence[Sitting], network: LabelNetwork) -> Examples:
    """Every shot joins the examples, labelled with what `network` reads in that person's frontal one."""
    pictures, landmarks, targets, teacher = [], [], [], []
    for person in people:
        shots = [aligned(picture_of(shot), shot.found) for shot in person.shots]
        frontal = middles(shots[0][0][None])
        read, imitation = (output.mean(0) for output in network.eval()(torch.cat([frontal, frontal.flip(3)])))
        read[AGE] = AGE_MIDDLE + AGE_UNIT * read[AGE]
        read[GENDER], read[SHARES] = read[GENDER].sigmoid(), read[SHARES].softmax(0)
        for picture, marks in shots:
            pictures.append(picture)
            landmarks.append(marks)
            targets.append(read.numpy())
            teacher.append(imitation.numpy())
    more = [*map(np.array, (pictures, landmarks, targets, teacher)), *np.zeros((2, len(pictures)), bool)]
    return Examples(*(np.concatenate(pair) for pair in zip(vars(examples).values(), more, strict=True)))

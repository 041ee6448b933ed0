"""Fit the `participant` model to iMAP's colour rates: on all landmarks, and on the odd ones alone. About 2 minutes."""

import numpy as np
from scipy.optimize import least_squares

from maptask.agents.speakers.human_model import HumanModel
from maptask.lab.reproduce.imap import ODD, colour_rates, experiment
from maptask.lab.reproduce.published import PEOPLE, rmse

START = {"threshold": 0.9, "noise": 0.25, "fast": 0.1, "slow": 0.04, "heard": 0.08}
RUNS, SEED = 600, 1001  # the same runs for every candidate, and not those of `maptask reproduce`


def fit(points):
    def errors(values):
        rates = colour_rates(experiment(HumanModel(*values), RUNS, SEED))
        return (rates - PEOPLE)[points].ravel()

    # A simulation is rough at small scales, so slopes are measured over long steps.
    start = np.array(list(START.values()))
    found = least_squares(errors, start, bounds=(0.001, [2, 2, 1, 1, 1]), diff_step=0.12, x_scale=start, max_nfev=12)
    return HumanModel(*found.x.round(3)), rmse(found.fun, 0)


if __name__ == "__main__":
    for name, points in (("all", np.s_[:]), ("odd", ODD)):
        player, error = fit(points)
        print(f"Fitted on {name} landmarks: {player.parameters}, RMSE {error:.4f}")

"""How soon the window is ready, and how fast it draws and answers. It needs a display, or xvfb-run.

To time a very first start, set NUMBA_CACHE_DIR to an empty folder.
"""

import time

from maptask.game.record import PERSON

STARTED = time.perf_counter()


def main():
    import resource
    import tempfile
    from pathlib import Path

    import numpy as np
    import pygame

    from maptask.app.commands.playing import Quick
    from maptask.app.window.following import Following
    from maptask.app.window.loop import Window
    from maptask.app.window.play import Game
    from maptask.lab.play.session import Session
    from maptask.lab.play.warmup import warm_up

    def timed(kind, **fields):
        start = time.perf_counter()
        window.frame([pygame.Event(kind, fields)], 1 / 60)
        return 1000 * (time.perf_counter() - start)

    with tempfile.TemporaryDirectory() as folder, Window() as window:
        game = Game(
            window,
            lambda: Session("bayes", PERSON, Quick(), 0, folder=Path(folder)),
            lambda: warm_up(("bayes", PERSON), Quick(), None),
        )
        window.show(game.start)
        timed(pygame.KEYDOWN, key=pygame.K_RETURN)
        print(f"Start screen at {window.size}: {time.perf_counter() - STARTED:.2f} s")
        clock = pygame.Clock()
        while not isinstance(window.screen, Following):
            window.frame([], clock.tick(60) / 1000)
        print(f"First instruction: {time.perf_counter() - STARTED:.2f} s")
        frames, answers, rng = [], [], np.random.default_rng(0)
        while not game.session.finished:
            if not isinstance(window.screen, Following):
                timed(pygame.KEYDOWN, key=pygame.K_RETURN)
            answers.append(timed(pygame.KEYDOWN, key=pygame.K_F2))
            pixels = window.screen.pad.area.center + rng.normal(0, 8, (40, 2)).cumsum(axis=0)
            timed(pygame.MOUSEBUTTONDOWN, button=1, pos=pixels[0])
            frames += [timed(pygame.MOUSEMOTION, pos=pixel) for pixel in pixels]
            answers.append(timed(pygame.MOUSEBUTTONUP, button=1, pos=pixels[-1]))
    for name, times in (("A frame while drawing", frames), ("From a reply to its answer on screen", answers)):
        print(f"{name}: median {np.median(times):.1f} ms, 95th percentile {np.quantile(times, 0.95):.1f} ms")
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()

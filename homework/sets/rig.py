"""Part VIII: a rotary pendulum's equations and gains, a fit, and a design for a board."""

import numpy as np
from numpy.random import RandomState
from scipy.integrate import solve_ivp
from scipy.linalg import solve_continuous_are

import upright as up
from homework.sheet import Problem, Sheet, executed

RATE, COUNT, G = 50, 2 * np.pi / 2048, 9.81

ROTARY = """import sympy as sp
from sympy.physics.mechanics import dynamicsymbols

(theta, alpha), volts = dynamicsymbols("theta alpha"), sp.Symbol("volts")
turn, swing = theta.diff(), alpha.diff()
lagrangian = (J0 + m * r**2 + J * sp.sin(alpha) ** 2) * turn**2 / 2 + J * swing**2 / 2
lagrangian += m * l * sp.cos(alpha) * (r * turn * swing - g)
torques = [k * (volts - k * turn) / R, 0]
rotary = up.Mechanism(lagrangian, [theta, alpha], [volts], torques, upright=sp.cos(alpha))
"""

FIT = """from scipy.integrate import odeint
from scipy.optimize import least_squares


def misfit(guess, rows):
    length, drag, *start = guess
    path = odeint(lambda x, t: [x[1], -g / length * np.sin(x[0]) - drag * x[1]], start, time[:rows])
    return path[:, 0] - phi[:rows]


guess = [0.2, 0.1, phi[0], 0]
for rows in 10, 40, len(time):  # a long swing has many false minima
    guess = least_squares(misfit, guess, args=(rows,), diff_step=1e-5).x
fitted = guess[:2]"""


def _observer(pace: float) -> str:
    return (
        "model = control.c2d(rotary.linearize(), loop['sample_time'])[['theta', 'alpha'], :]\n"
        "inertia = (J0 + m * r**2) * R / k  # volts for each rad/s²\n"
        f"K = up.lqr(model, [{pace}**4, {pace}**2, 0, 0], 1 / inertia**2).K\n"
        "jolts, errors = np.diag([0, 1, 0, 1]), 0.01 * np.eye(2)\n"
        "L, _, _ = control.dlqe(model.A, np.eye(4), model.C, jolts, errors)\n"
        "controller = up.Observer(model, K, L)"
    )


def sheet(random: RandomState) -> Sheet:
    low, high = [0.07, 0.02, 0.06, 4, 0.03, 2], [0.16, 0.06, 0.16, 10, 0.06, 9]
    r, m, l, R, k, arm = random.uniform(low, high).round(3).tolist()
    J0, J = round(arm * 1e-4, 6), round(4 * m * l * l / 3, 6)
    degrees, price = int(random.randint(15, 50)), round(random.uniform(2, 40), 1)
    numbers = f"J0, r, m, l, J = {J0}, {r}, {m}, {l}, {J}\nk, R, g = {k}, {R}, {G}\n"

    arm, cross, c, s = J0 + m * r * r, m * l * r, *np.cos(np.radians([degrees, 90 - degrees]))
    inertia = [[arm + J * s * s, cross * c], [cross * c, J]]
    first = np.linalg.solve(inertia, [k * (3 - 2 * k) / R, 4 * J * s * c + m * G * l * s])
    A, B = np.diag([1.0, 0, 1], 1), np.zeros((4, 1))
    pushes = [[0, -k * k / R, 0, 0, k / R], [0, 0, m * G * l, 0, 0]]
    A[1::2], B[1::2] = np.hsplit(np.linalg.solve([[arm, cross], [cross, J]], pushes), [4])
    K = (B.T @ solve_continuous_are(A, B, np.diag([price, 1, 10, 1]), [[1]])).ravel()

    length, drag, release = random.uniform([0.1, 0.1, 1.2], [0.5, 0.6, 2.2])
    time = np.arange(6 * RATE) / RATE
    swing = solve_ivp(
        lambda t, x: [x[1], -G / length * np.sin(x[0]) - drag * x[1]],
        (0, 6), [release, 0], t_eval=time, rtol=1e-10, atol=1e-10,
    )  # fmt: skip
    counts = " ".join(f"{x:z.0f}" for x in random.normal(swing.y[0] / COUNT, 0.5))

    pace = round(float(np.exp(random.uniform(*np.log([1.2, 9])))), 2)
    period, turn = [0.004, 0.005, 0.008, 0.01][random.randint(4)], int(random.randint(30, 60))
    volts = int(random.randint(4, 10))
    while True:
        duration = round(7 / pace + 2)
        loop = (
            f"loop = dict(\n    target={{'theta': np.radians({turn})}},\n    duration={duration},\n"
            f"    sample_time={period},\n    force_limit={volts},\n"
            "    noise=up.Noise(resolution=[2 * np.pi / 2048, 1e6] * 2),  # no rates are read\n)\n"
        )
        names = executed(numbers + loop + ROTARY + _observer(pace))
        run = up.simulate(names["rotary"], names["controller"], **names["loop"], stop_on_fall=True)
        if np.mean(abs(run.force) >= volts) < 0.02 and run.fell_at is None:
            break
        pace = round(0.8 * pace, 2)  # this motor is too weak for such haste
    away = abs(np.degrees(run["theta"]) - turn)
    settled = round(float(1.08 * run.time[away > 3].max() + 0.03), 2)
    lean = round(float(1.15 * np.degrees(abs(run["alpha"]).max()) + 0.15), 1)
    return Sheet(
        "Homework for Part VIII: your own rig",
        f"{numbers}\n# For problem 3. Simulated: {RATE} readings a second, 2,048 counts a turn.\n"
        f"phi = np.array({counts!r}.split(), float) * 2 * np.pi / 2048\n"
        f"time = np.arange(len(phi)) / {RATE}\n\n# For problem 4.\n{loop.strip()}",
        [
            Problem(
                "first",
                "A rotary pendulum has its arm at $\\theta$, and its pendulum at $\\alpha$ from "
                "upright. Its Lagrangian is\n\n$\\frac{1}{2}(J_0 + mr^2 + J\\sin^2\\alpha)"
                "\\dot\\theta^2 + \\frac{1}{2}J\\dot\\alpha^2 + mlr\\cos\\alpha\\,\\dot\\theta"
                "\\dot\\alpha - mgl\\cos\\alpha$.\n\nAt $V$ volts the motor turns the arm with a "
                "torque of $k(V - k\\dot\\theta)/R$, and there is no friction. Make it an "
                "`up.Mechanism` with the coordinates `theta` and `alpha`, in that order. Set "
                f"`first` to the pair $(\\ddot\\theta, \\ddot\\alpha)$ when $\\alpha$ is "
                f"{degrees}°, $\\dot\\theta = 2$ rad/s, $\\dot\\alpha = 0$ and $V = 3$.",
                f"{ROTARY}first = rotary.rates([0, 2, np.radians({degrees}), 0], [3])[1::2]",
                f"parts(arm=number({first[0]}), pendulum=number({first[1]}))",
                usual=("first = rotary.rates([0, 0, 0, 0], [3])[1::2]",),
            ),
            Problem(
                "gains",
                "Linearize it about the upright, with the state $(\\theta, \\dot\\theta, \\alpha, "
                "\\dot\\alpha)$. Set `gains` to the four gains $K$ of the continuous LQR, "
                f"$V = -Kx$, for $Q = \\operatorname{{diag}}({price}, 1, 10, 1)$ and a weight of 1 "
                "on $V^2$.",
                f"gains = up.lqr(rotary.linearize(), [{price}, 1, 10, 1], 1).K",
                f"flat(parts({', '.join(f'K{i}=number({gain})' for i, gain in enumerate(K, 1))}))",
                given="def flat(judge):\n"
                "    return lambda K: judge(K if K is None else np.array(K, object).ravel())",
                usual=("gains = up.lqr(rotary.linearize(), 1, 1).K",),
            ),
            Problem(
                "fitted",
                "Another pendulum swings freely, and `phi` is its angle from hanging at each "
                "`time`. Fit $\\ddot\\varphi = -(g/\\ell)\\sin\\varphi - c\\dot\\varphi$. Set "
                "`fitted` to the pair $(\\ell, c)$. The second must be right to 5%.",
                FIT,
                f"parts(length=number({length}, 'm'), friction=number({drag}, within=0.05))",
                usual=("fitted = J / (m * l), 0.3",),
            ),
            Problem(
                "controller",
                f"The rotary pendulum starts upright, at rest, and its arm must turn by {turn}°. "
                f"The board acts every {period} s, gives at most {volts} V, and reads only the two "
                f"encoders. From {settled} s until the run ends at {duration} s, the arm must be "
                f"within 4° of its target. The pendulum must never lean more than {lean}°. Set "
                "`controller` to one that meets this in `up.simulate(rotary, controller, **loop)`, "
                "where `rotary` is your mechanism.",
                _observer(pace),
                "trial(rotary, Limit('late error of the arm', lambda run: "
                f"abs(np.degrees(run['theta']) - {turn})[run.time >= {settled}].max(), 4, '°'), "
                f"Limit('peak lean', lambda run: np.degrees(abs(run['alpha']).max()), {lean}, "
                "'°'), **loop)",
                points=4,
                given=numbers + loop + ROTARY,
                usual=("controller = up.lqr(rotary.linearize(), 1, 1).K", _observer(3)),
                tuned=True,
                # Between an encoder's counts the pendulum falls freely, so the run is chaotic.
                measured=(("From ", "run.time >= "), ("more than ", "['alpha']).max()), ")),
            ),
        ],
    )

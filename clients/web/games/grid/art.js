// A scene for each technology, on a canvas of 120 by 80 with the ground at 68. Colours come from art.css.

/** @import { Child, View } from "../../shell/dom.js" */
import { h } from "../../shell/dom.js";

/** @param {string} kind @param {string} d */
const path = (kind, d) => h(`path.${kind}`, { d });
/** @param {string} kind @param {number} cx @param {number} cy @param {number} r */
const disc = (kind, cx, cy, r) => h(`circle.${kind}`, { cx, cy, r });
/** @param {number} x @param {number} y @param {number} scale @param {...Child} parts */
const at = (x, y, scale, ...parts) => h("g", { transform: `translate(${x} ${y}) scale(${scale})` }, parts);

/** @param {number} x @param {number} y @param {number} count */
const windows = (x, y, count, height = 5) =>
  path("lit", Array.from({ length: count }, (_, i) => `M${x + i * 7} ${y}h3.500v${height}h-3.500z`).join(""));
/** @param {number} x @param {number} y */
const plume = (x, y, scale = 1, kind = "steam") =>
  at(
    x,
    y,
    scale,
    h(
      `g.plume.${kind}`,
      [
        [0, -3, 3.5],
        [5, -7, 5],
        [13, -10, 6],
        [21, -10, 4.5],
      ].map(([cx, cy, r]) => h("circle", { cx, cy, r })),
    ),
  );
/** @param {number} x @param {number} top */
const chimney = (x, top, smoke = "smoke") => [
  plume(x, top, 0.9, smoke),
  path("dark", `M${x - 4} 68L${x - 2.5} ${top}h5L${x + 4} 68z`),
  path("trim", `M${x - 2.7} ${top + 3}h5.400v3h-5.400z`),
];
/** @param {number} x */
const coolingTower = (x, scale = 1) =>
  at(
    x,
    68,
    scale,
    plume(-4, -38, 1.4),
    path("pale", "M-16 0Q-7-24-10-40h20Q7-24 16 0z"),
    path("shade", "M6 0Q3-24 4-40h6Q7-24 16 0z"),
    path("trim", "M-9.600-37h19.200l-.300 3h-18.600z"),
  );
/** @param {number} x @param {number} y @param {number} scale */
const rotor = (x, y, scale, turn = 0) =>
  at(
    x,
    y,
    scale,
    h(
      "g.rotor",
      [0, 120, 240].map((angle) =>
        h("path.pale", { d: "M-1.200 0Q-4-7 0-23Q2-9 1.200 0z", transform: `rotate(${angle + turn})` }),
      ),
    ),
    disc("trim", 0, 0, 2.4),
  );
/** @param {number} x @param {number} scale @param {number} turn */
const turbine = (x, scale, turn) =>
  at(x, 68, scale, path("pale", "M-2.200 0L-1-42h2L2.200 0z"), rotor(0, -42, 1, turn));
/** @param {number} x @param {number} width @param {number} height */
const tank = (x, width, height) => [
  path("pale", `M${x} 68v${-height}q${width / 2}-7 ${width} 0V68z`),
  path("shade", `M${x + width * 0.7} 68v${-height - 2.8}L${x + width} ${68 - height}V68z`),
  path("trim", `M${x} ${72 - height}h${width}v3h${-width}z`),
];
/** @param {number} x @param {number} scale */
const tree = (x, scale) =>
  at(x, 68, scale, path("dark", "M-1.200 0v-12h2.400V0z"), path("leaf", "M0-32 8-17H5L11-7h-22L-5-17h-3z"));
/** @param {number} x @param {number} y */
const flame = (x, y) => at(x, y, 1, path("lit.flame", "M0 0c-6-3-2-8 1-13 0 5 6 9-1 13z"));
/** @param {number} y */
const waves = (y) => path("ripple", `M-10 ${y}${"q5-3 10 0t10 0".repeat(7)}`);
const sawtooth = () => [path("dark", "M14 68V52l14-9v9l14-9v9l14-9v25z"), windows(18, 56, 5, 7)];

/** Each is given whether the plant is of a later generation. @type {Record<string, (modern: boolean) => Child>} */
const SCENES = {
  coal: (modern) =>
    modern
      ? [
          chimney(24, 16, "steam"),
          coolingTower(88),
          path("dark", "M10 68V50h22V34h26v18h10v16z"),
          windows(36, 39, 3),
          windows(15, 57, 7),
        ]
      : [
          chimney(64, 20),
          chimney(77, 29),
          sawtooth(),
          path("dark", "M84 68l13-15 6 5 4-2 11 12z"),
          path("wire", "M76 46l22 9"),
        ],
  oil: (modern) =>
    modern
      ? [
          tank(8, 24, 18),
          tank(34, 18, 13),
          path("dark", "M58 68V28q4-6 8 0v40zM70 68V38q4-6 8 0v30zM76 68V52h22v16zM103 68V24h3v44z"),
          path("wire", "M62 34h12v10h30M52 60h8"),
          windows(80, 57, 2),
          flame(104.5, 24),
        ]
      : [
          tank(84, 26, 18),
          path("wire", "M12 68 22 18h4l10 50M14 58h20L17 44h14L20 30h8M14 58l17-14M17 44l11-14"),
          path("dark", "M50 68l8-22h3l8 22h-4l-5.500-15L54 68z"),
          h("g.beam", path("dark", "M44 42l32 4v4l-32-4z"), path("trim", "M46 35q-9 7-3 19l4-8z")),
          path("wire", "M42 52v16M75 49v19"),
        ],
  hybrid: (modern) => [
    chimney(54, 20, modern ? "steam" : "smoke"),
    modern && chimney(66, 26, "steam"),
    path("dark", "M2 68l12-14 10 8V48l12-8 12 8h26v20z"),
    windows(29, 54, 6, 7),
    tank(84, 26, modern ? 24 : 17),
    path("wire", "M72 60h13"),
  ],
  biomass: (modern) => [
    tree(13, 1.1),
    tree(27, 0.8),
    chimney(68, 24, "steam"),
    path("dark", "M36 68V50l7-9h14l7 9v18z"),
    path("lit", "M45 68V55h10v13zM48 45h4v4h-4z"),
    modern
      ? [path("pale", "M76 68V57h38v11z"), path("leaf", "M76 57a19 15 0 0 1 38 0z")]
      : [
          tank(76, 13, 26),
          [
            [97, 64],
            [105, 64],
            [113, 64],
            [101, 57],
            [109, 57],
          ].map(([x, y]) => [disc("dark", x, y, 4), disc("lit", x, y, 2)]),
        ],
  ],
  uranium: (modern) => [
    modern && coolingTower(98, 0.8),
    coolingTower(modern ? 72 : 86),
    path("pale", "M16 68V48a16 16 0 0 1 32 0v20z"),
    path("shade", "M39 68V48q0-10-5-16a16 16 0 0 1 14 16v20z"),
    [0, 60, 120].map((turn) =>
      h("ellipse.wire", { rx: 8, ry: 3, transform: `translate(31 46) rotate(${turn})` }),
    ),
    path("dark", "M8 68V58h52v10z"),
    windows(12, 61, 7, 3),
  ],
  wind: (modern) => [
    turbine(24, 0.7, 40),
    modern && turbine(102, 0.55, 80),
    turbine(66, 1, 15),
    tree(modern ? 44 : 100, 0.45),
  ],
  hydro: () => [
    path("water", "M10 28h100v44H10z"),
    path("pale", "M20 33q40 8 80 0L90 68H30z"),
    path("trim", "M20 32q40 8 80 0v3q-40 8-80 0z"),
    path("water", "M44 43h7v25h-9zM56.500 44h7l1 24h-9zM69 43h7l2 25h-9z"),
    path("ripple.falls", "M47 44v24M60 45v23M73 44v24"),
    path("dark", "M0 16l14 6 10 14 12 34H0zM120 18l-14 6-10 12-12 34h36z"),
    path("water", "M0 68h120v12H0z"),
    waves(72),
  ],
  tidal: () => [
    path("water", "M0 38h120v42H0z"),
    waves(41),
    [36, 86].map((x, i) => [
      path("dark", `M${x - 2.5} 80V30h5v50zM${x - 8} 32v-9h16v9z`),
      windows(x - 5.2, 25.5, 2, 3),
      rotor(x, 58, 0.68, 20 + i * 45),
    ]),
  ],
  geothermal: () => [
    path("dark", "M50 68l26-38h10l30 38z"),
    path("trim", "M76 30h10l6 8-7-2-3 9-4-9-7 1z"),
    plume(80, 29, 1.2),
    plume(18, 42, 1),
    plume(33, 42, 1),
    path("pale", "M10 68V52h3v-10h10v10h5v-10h10v10h12v16z"),
    path("trim", "M10 56h40v3H10z"),
    path("ripple", "M50 63h14v15M44 68v10"),
  ],
  mine: () => [
    path("dark", "M62 68l22-28 12 12 6-6 18 22z"),
    path("dark", "M22 68l10-42h8l10 42h-5l-9-34-9 34z"),
    disc("trim", 36, 24, 8),
    disc("dark", 36, 24, 3),
    path("pale", "M44 68V54h24v14z"),
    windows(48, 59, 3, 3),
  ],
  fusion: () => [
    disc("halo", 60, 38, 30),
    path("dark", "M26 68l12-12h44l12 12z"),
    disc("dark", 60, 38, 22),
    disc("trim", 60, 38, 15),
    at(
      60,
      38,
      1,
      h(
        "g.rotor",
        [0, 60, 120].map((turn) => h("ellipse.ripple", { rx: 29, ry: 8, transform: `rotate(${turn})` })),
      ),
      disc("lit", 0, 0, 8),
    ),
    windows(41, 62, 6, 3),
  ],
};

// Which picture a card gets is only decoration.
const MODERN_FROM = 20;

/** The buildings alone, to set in a wider view. @param {string} technology @param {boolean} modern */
export const buildings = (technology, modern) =>
  h(`g.art.${technology}`, (SCENES[technology] ?? SCENES.hybrid)(modern));

/** @type {Map<string, View>} */
const made = new Map();

/** @param {{ technology: string, number: number }} plant */
export function plantArt({ technology, number }) {
  const key = `${technology} ${number}`;
  const art =
    made.get(key) ??
    h(
      `svg.art.${technology}`,
      { key, viewBox: "0 0 120 80", preserveAspectRatio: "xMidYMax slice", "aria-hidden": true },
      path("sky", "M0 0h120v80H0z"),
      path("haze", "M0 30h120v50H0z"),
      path("haze", "M0 44h120v36H0z"),
      disc("sun", 16 + ((number * 37) % 88), 20 + (number % 3) * 5, 11),
      path("far", number % 2 ? "M0 58q22-18 48-4t72-8v24H0z" : "M0 48q30 14 58 4t62 4v14H0z"),
      path("ground", "M0 68h120v12H0z"),
      (SCENES[technology] ?? SCENES.hybrid)(number >= MODERN_FROM),
    );
  made.set(key, art);
  return art;
}

/** A row of plants, for the lobby. @param {string[]} technologies @param {boolean} modern */
export const skyline = (technologies, modern) =>
  h(
    `svg.art.${modern ? "wind" : "coal"}`,
    { viewBox: "0 -30 300 110", preserveAspectRatio: "xMidYMax slice" },
    path("sky", "M0-30h300V80H0z"),
    [10, 30, 46].map((y) => path("haze", `M0 ${y}h300V80H0z`)),
    disc("sun", modern ? 110 : 190, 22, 30),
    path("far", "M0 52q40-22 90-2t110-4 100 2v22H0z"),
    path("ground", "M0 68h300v12H0z"),
    technologies.map((technology, i) => at(i * 98, 10.2, 0.85, buildings(technology, modern))),
  );

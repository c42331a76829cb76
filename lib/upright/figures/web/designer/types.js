/**
 * What figures/designer sends, and what the designer's parts hand one another.
 *
 * @typedef {import("../control/transfer.js").Transfer} Transfer
 *
 * @typedef {object} Problem  A plant, and what is asked of its loop.
 * @property {string} name  in the menu
 * @property {Transfer} P  whose delay includes half of any sample time
 * @property {string} compensator  the first design
 * @property {{A: number[][], B: number[][], C: number[][]}} linear  of the states in the loop. Of the
 *   model's readings, C has a row for each, which is empty unless it is measured.
 * @property {number[]} linear_start
 * @property {import("../physics/plant.js").Model | null} model  none, if the plant is linear
 * @property {Omit<import("../physics/loop.js").Conditions, "duration"> & {duration: number | null}} conditions
 * @property {number} measures  its place among the readings
 * @property {number} drives  its place among the inputs
 * @property {{name: string, unit: string, factor: number}} output  The factor turns SI into that unit.
 * @property {{name: string, unit: string, bounds: (number | null)[]}} input
 * @property {boolean} falls  whether the plant can
 * @property {string} remark  on what P leaves out
 * @property {Record<string, any> | null} specification  the fields of Python's Specification
 *
 * @typedef {import("../types.js").Spec & {values: import("../types.js").Values, problems: Problem[]}} DesignerSpec
 *
 * @typedef {{kind: "gain", index?: undefined} | {kind: "zeros" | "poles", index: number}} Part  of a compensator
 *
 * @typedef {object} Handle  A place on a plot by which a part can be dragged.
 * @property {number} x  px
 * @property {number} y
 * @property {Part} part
 * @property {(x: number, y: number) => Transfer} dragged  the compensator, with the handle taken to there
 *
 * @typedef {object} Shown  All that the plots show.
 * @property {Problem} problem
 * @property {import("./analysis.js").Analysis} analysis
 * @property {import("./responses.js").Responses | null} responses
 * @property {Part} selected
 */

export {};

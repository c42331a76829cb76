/** A trace has many more rows than pixels, and each corner of a path costs time to draw. */

/** How far a point that is left out may be from the line that is drawn, in pixels. */
const TOLERANCE = 0.25;

/**
 * A path that leaves out the points which a straight line passes closely enough. Seen from the
 * last corner, each point narrows the range of slopes that pass them all. When the next point is
 * outside that range, or has turned back, the one before it becomes a corner.
 */
export class ThinnedPath {
  /** The last corner, and the last point. */
  x0 = NaN;
  y0 = NaN;
  x = NaN;
  y = NaN;
  /** The direction from the corner to the first point that is clear of it. Slopes are against this. */
  dx = 0;
  dy = 0;
  low = -Infinity;
  high = Infinity;
  /** How far the line has gone in that direction. */
  reach = 0;

  /** @param {Pick<CanvasRenderingContext2D, "moveTo" | "lineTo">} ctx */
  constructor(ctx) {
    this.ctx = ctx;
  }

  /** @param {number} x @param {number} y */
  add(x, y) {
    if (Number.isNaN(this.x)) {
      this.ctx.moveTo(x, y);
      this.turn(x, y);
    } else if (!this.stretch(x - this.x0, y - this.y0)) {
      this.ctx.lineTo(this.x, this.y);
      this.turn(this.x, this.y);
      this.stretch(x - this.x0, y - this.y0);
    }
    this.x = x;
    this.y = y;
  }

  /** Finish the line. A further point begins another. */
  end() {
    if (!Number.isNaN(this.x)) this.ctx.lineTo(this.x, this.y);
    this.x = NaN;
  }

  /** @param {number} x @param {number} y */
  turn(x, y) {
    this.x0 = x;
    this.y0 = y;
    this.reach = 0;
    this.low = -Infinity;
    this.high = Infinity;
  }

  /** Take the line on to this offset from the corner, if it can go there.
   * @param {number} x @param {number} y */
  stretch(x, y) {
    if (!this.reach) {
      const distance = Math.sqrt(x * x + y * y);
      if (distance <= TOLERANCE) return true;
      this.dx = x / distance;
      this.dy = y / distance;
    }
    const along = x * this.dx + y * this.dy, aside = y * this.dx - x * this.dy;
    if (along < this.reach || aside < this.low * along || aside > this.high * along) return false;
    this.reach = along;
    this.low = Math.max(this.low, (aside - TOLERANCE) / along);
    this.high = Math.min(this.high, (aside + TOLERANCE) / along);
    return true;
  }
}

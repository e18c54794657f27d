// F1 over slope and intercept. A click places the line.

class SurfacePlot extends Plot {
  constructor(model, el) {
    super(model, el, []);
  }

  load(scene) {
    this.f1 = typed(Float32Array, scene.f1);
    const pixels = new ImageData(typed(Uint8ClampedArray, scene.pixels), scene.size);
    this.picture = make("canvas", { width: scene.size, height: scene.size });
    this.picture.getContext("2d").putImageData(pixels, 0, 0);
  }

  mark(marks) {
    this.footer.textContent = marks.caption;
  }

  paint(context) {
    context.imageSmoothingEnabled = false;
    context.drawImage(this.picture, 0, 0, this.width, this.height);
  }

  overlay() {
    const [slope, intercept] = this.marks.line;
    return [make("svg:circle", { class: "cs-spot", cx: this.px(slope), cy: this.py(intercept), r: 5 })];
  }

  target([u, v]) {
    const { size, extent: [x0, x1, y0, y1] } = this.scene;
    const column = clamp(Math.floor((u / this.width) * size), 0, size - 1);
    const row = clamp(Math.floor((v / this.height) * size), 0, size - 1);
    const line = [x0 + ((column + 0.5) / size) * (x1 - x0), y1 - ((row + 0.5) / size) * (y1 - y0)];
    return { line, f1: this.f1[row * size + column] };
  }

  describe({ line, f1 }) {
    return `F1 ${f1.toFixed(3)} at slope ${line[0].toPrecision(3)}, intercept ${line[1].toPrecision(3)}`;
  }

  click(at) {
    this.ask("line", { line: this.target(at).line });
  }
}

export default SurfacePlot.module();

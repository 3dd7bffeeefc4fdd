// One row of a slot view, as a quad in the figure's coordinates.
attribute highp vec2 corner;
uniform highp mat4 toClip;
varying highp vec2 place;

void main() {
  place = corner;
  gl_Position = toClip * vec4(corner, 0.0, 1.0);
}

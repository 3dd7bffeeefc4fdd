// Fills the cells of one row from a texture with a texel for each column. It draws what fillCells() draws.
//
// A row has two lines of texels, for its upper and its lower half. A texel's colour is the cell's, and its alpha holds
// the flags of views/gl/cell_texture.h.
uniform sampler2D cells;
uniform highp vec2 textureSize;
uniform highp float firstLine;
uniform highp vec4 row;      // left, top, right, bottom
uniform highp float origin;  // where the texture's first column begins
uniform highp float columnWidth;
uniform highp float gap;
uniform highp float radius;
uniform highp float pixel;   // of the screen, in the figure's units
uniform lowp vec3 hatchColour;
varying highp vec2 place;

bool has(highp float flags, highp float flag) {
  return mod(floor(flags / flag), 2.0) > 0.5;
}

highp float nearest(highp float x) {
  return floor(x + 0.5);
}

// Negative inside.
highp float distanceTo(highp vec4 box, highp float rounding) {
  highp vec2 reach = (box.zw - box.xy) / 2.0;
  rounding = min(rounding, min(reach.x, reach.y));
  highp vec2 beyond = abs(place - (box.xy + reach)) - reach + rounding;
  return length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - rounding;
}

highp float covered(highp float away) {
  return clamp(0.5 - away / pixel, 0.0, 1.0);
}

void main() {
  highp float column = floor((floor(place.x) + 0.499 - origin) / columnWidth);
  bool lower = place.y > (row.y + row.w) / 2.0;
  highp vec4 cell = texture2D(cells, (vec2(column, firstLine + (lower ? 1.0 : 0.0)) + 0.5) / textureSize);
  highp float flags = nearest(cell.a * 255.0);
  if (!has(flags, 1.0)) discard;

  highp vec4 box = row;
  if (has(flags, 2.0)) box.x = max(box.x, origin + column * columnWidth);
  if (has(flags, 4.0)) box.z = min(box.z, origin + (column + 1.0) * columnWidth - gap);
  box.x = nearest(box.x);
  box.z = nearest(box.z);
  if (has(flags, 8.0)) {
    highp float height = floor((row.w - row.y - 1.0) / 2.0);
    box.yw = lower ? vec2(row.w - height, row.w) : vec2(row.y, row.y + height);
  }
  highp float edge = distanceTo(box, has(flags, 32.0) ? 0.0 : radius);

  if (has(flags, 16.0)) {
    highp float along = mod(place.x - box.x + place.y - box.y - 3.5, 6.0) - 3.0;
    highp float stroke = min(abs(edge + 0.4), max(abs(along) * 0.7071, edge + 1.4));
    gl_FragColor = vec4(hatchColour, 1.0) * covered(stroke - 0.4);
  } else {
    gl_FragColor = vec4(cell.rgb, 1.0) * covered(edge);
  }
}

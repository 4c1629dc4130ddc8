bool is_gap(vec2 uv) {
	return fract(uv.x * 6.0) < 0.3;
}

//! A chart specification and its rows, drawn as SVG.

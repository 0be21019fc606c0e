mod sprites;
mod tiled;

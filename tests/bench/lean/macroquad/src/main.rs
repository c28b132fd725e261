use macroquad::prelude::*;

#[macroquad::main("Smallest")]
async fn main() {
    clear_background(BLACK);
    draw_text("Hello", 16.0, 40.0, 24.0, WHITE);
    next_frame().await;
    println!("the first frame is shown");
}

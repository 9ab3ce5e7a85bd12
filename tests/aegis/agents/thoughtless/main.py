"""Has no `think`, and acts in its body."""

from aegis_game.stub import get_id, move

log(f"<<{get_id()} {get_round_number()} {get_location()} {get_energy_level()}>>")
move(Direction.EAST)

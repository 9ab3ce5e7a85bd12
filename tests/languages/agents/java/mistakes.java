import ares.*;
import java.util.*;

/** Gives each public call a null, and checks the complaint. See mistakes.rs. */
final class Agent {
    public static void main(String[] args) {
        Game game = Game.connect();
        WorldMap map = game.map();
        Easel draw = game.draw();
        Location at = game.start();
        complains("the direction", () -> game.move(null), () -> at.step(null));
        complains("the place", () -> at.towards(null), () -> at.distance(null));
        complains("the place", () -> game.observe(null), () -> game.extinguish(null));
        complains("the place", () -> game.clear(null), () -> game.attack(null));
        complains("the place", () -> map.get(null), () -> map.feature(null, "door"));
        complains("the place", () -> map.costsFrom(null), () -> draw.fill("plan", null, "red"));
        complains("the command's name", () -> game.command(null));
        complains("the map of values", () -> game.command("refill", null, null));
        complains("the message", () -> game.send((String) null), () -> game.send((byte[]) null));
        complains("the list of ids", () -> game.send("hi", null));
        complains("an id", () -> game.send("hi", Arrays.asList(1, null)));
        complains("the rule's key", () -> game.rules().number(null));
        complains("the kind", () -> map.features(null));
        complains("the test of the goal", () -> map.cheapestPath(at, null));
        complains("the cost", () -> map.costsFrom(at, null));
        complains("the goal", () -> map.costBetween(at, null));
        complains("the path", () -> map.pathCost(null));
        complains("the report", () -> map.merge(null));
        complains("the list of places", () -> map.reportOn(null), () -> draw.line("a", null, "red"));
        complains("the set's name", () -> draw.clear(null));
        complains("the color", () -> draw.point("plan", at, null));
        complains("the text", () -> draw.text("plan", at, null, "red"));
        System.out.println("mistakes done");
        for (Turn turn : game.turns()) {
            game.refill(); // These rules have no fire.
        }
    }

    private static void complains(String what, Runnable... mistakes) {
        for (Runnable mistake : mistakes) {
            try {
                mistake.run();
                throw new AssertionError("nothing complained of " + what);
            } catch (NullPointerException error) {
                if (!error.getMessage().equals(what + " that you gave the SDK is null")) throw error;
            }
        }
    }
}

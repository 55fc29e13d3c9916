// Plays Solus: Lost to its end with Java's own HTTP client, as it comes: java Play.java http://127.0.0.1:8000
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

public class Play {
    static final HttpClient HTTP = HttpClient.newHttpClient();
    static String api, token;

    public static void main(String[] arguments) throws Exception {
        api = arguments[0] + "/v1";
        token = text(send("/players", "{\"name\":\"Java\"}"), "token");
        String game = send("/games", "{\"ruleset\":\"solus-lost\",\"seats\":[{\"kind\":\"me\"}],\"seed\":\"java\"}");
        String path = "/games/" + text(game, "id");
        while (text(game, "status").equals("playing")) {
            String you = game.substring(game.lastIndexOf("\"you\":"));
            send(path + "/commands", "{\"prompt\":\"" + text(you, "prompt") + "\",\"command\":" + object(you, "example") + "}");
            game = send(path, null);
        }
        System.out.println(text(game, "id"));
    }

    /** A POST of the body, or a GET if it is null. */
    static String send(String path, String body) throws Exception {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(api + path));
        if (token != null) request.header("Authorization", "Bearer " + token);
        if (body != null) {
            request.header("Idempotency-Key", UUID.randomUUID().toString()).POST(HttpRequest.BodyPublishers.ofString(body));
        }
        HttpResponse<String> response = HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
        if (response.statusCode() >= 300) throw new IllegalStateException(response.body());
        return response.body();
    }

    // The JDK has no JSON parser. These two find the first field of a name, which is enough here.
    static String text(String json, String name) {
        Matcher found = Pattern.compile("\"" + name + "\":\"([^\"]*)\"").matcher(json);
        if (!found.find()) throw new IllegalStateException("No " + name + " in " + json);
        return found.group(1);
    }

    static String object(String json, String name) {
        int start = json.indexOf('{', json.indexOf("\"" + name + "\":")), end = start, depth = 0;
        do {
            char next = json.charAt(end++);
            depth += next == '{' ? 1 : next == '}' ? -1 : 0;
        } while (depth > 0);
        return json.substring(start, end);
    }
}

"""Rebuild datasets/demo from templates. People, bands, titles and restaurants are invented.

Every fourth value of an open slot type is kept from training, and so is each intent's last
template, so that a model cannot pass by memory alone.
"""

import random

from noisebench import Utterance, write
from noisebench.bundled import DATASETS

SIZES = {"train": 1000, "valid": 150, "test": 300}
UNSEEN_SHARE = 0.3  # of the open slots in validation and test rows

OPEN = {
    "city": """lisbon, oslo, nairobi, san diego, buenos aires, kyoto, glasgow, cape town, lyon,
        toronto, new delhi, krakow, porto, tel aviv, auckland, bergen, santa fe, hanoi, dublin,
        marseille, salt lake city, valencia, quito, tallinn, naples, hamburg, las palmas, perth,
        seville, bristol, casablanca, new haven, zagreb, lima, osaka, antwerp""",
    "artist": """mira solano, the paper foxes, dj halcyon, tomas brandt, velvet orchard, ada
        okafor, the night ferries, juno park, little comet, ravi menon, copper choir, elsa
        lindqvist, the salt miners, kofi amadi, neon heron, greta voss, the quiet engines, luca
        ferrante, marble sparrow, noor hadid, the tin lanterns, otis crane, yuna sato, amber
        static""",
    "song": """winter harbour, call me on monday, glass river, one more mile, paper moonlight,
        slow train north, under the pines, golden hour blues, dancing in lisbon, blue bicycle,
        after the rain, letters home, midnight market, open water, the long way round, kitchen
        radio, sunday shoes, falling upward, two small boats, cold coffee, silver thread, far from
        shore, morning bell, empty stations""",
    "restaurant": """the green fig, casa marisol, little saffron, harbour grill, the copper pot,
        mama rosa, blue lotus, the old mill, pepper and salt, golden noodle, chez odile, olive
        yard, the hungry goat, taverna nikos, red lantern, the corner table, ember kitchen, villa
        bruno, two spoons, the lemon tree""",
    "contact": """anna, uncle pete, doctor rahman, maria lopez, ben, grandma, kenji, sophie
        martin, my sister, omar, coach daniels, priya, my landlord, lars, aunt judith, chloe,
        mateo, professor weiss, ingrid, my manager, tariq, hannah cole, felix, my neighbour""",
    "item": """oat milk, batteries, brown rice, lemons, dish soap, coffee beans, light bulbs,
        butter, tomatoes, olive oil, paper towels, eggs, garlic, cat food, honey, toothpaste,
        flour, spinach, green tea, yoghurt, onions, bin bags, peanut butter, carrots""",
    "task": """water the plants, pay the rent, call the dentist, walk the dog, renew my passport,
        buy stamps, book a haircut, return the books, feed the fish, charge the bike, take my
        pills, defrost the soup, email the school, empty the dryer, order flowers, check the
        oven""",
    "genre": """jazz, techno, folk, reggae, classical, hip hop, blues, soul, country, disco,
        opera, punk rock""",
    "cuisine": """italian, thai, mexican, greek, indian, korean, vegan, lebanese, french,
        japanese, turkish, ethiopian""",
}
CLOSED = {
    "day": """today, tomorrow, tonight, monday, tuesday, wednesday, thursday, friday, saturday,
        sunday, next week, this weekend, next friday""",
    "time": "7 am, 8 pm, noon, 6:30, 9:15, 19:00, midnight, half past six, 10 am, 5 pm, 20:45",
    "party_size": "two, three, four, five, six, eight, 2, 3, 4, 6, 10",
    "room": "kitchen, bedroom, living room, hallway, garage, office, bathroom, garden, basement",
    "device": "lights, heating, speaker, radio, fan, television, lamp, air conditioner, blinds",
    "condition": "rain, snow, wind, fog, sunshine, frost, thunder, hail",
}
SAME_VALUES = {"origin": "city", "destination": "city"}

TEMPLATES = {
    "play_music": """play {song} | play {artist} | play some {genre} | play {song} by {artist} |
        put on {artist} in the {room} | i want to hear {song} | play {genre} in the {room} | can
        you play something by {artist} | start {song} on the {device} | play {artist} {song} | i
        feel like listening to {genre} | shuffle songs from {artist} | let me hear {song} now""",
    "get_weather": """what is the weather in {city} | weather {city} {day} | forecast for {day} |
        will there be {condition} in {city} {day} | how cold is it in {city} at {time} | is
        {condition} expected {day} | give me the forecast for {city} | check {city} for
        {condition} | do i need a coat {day} in {city} | any chance of {condition} around {time} |
        how warm will {city} be {day}""",
    "book_table": """book {restaurant} for {party_size} | book a table for {party_size} at {time}
        | reserve {restaurant} {day} at {time} | find {cuisine} food in {city} | find {restaurant}
        | i need a table at {restaurant} in {city} | book {cuisine} for {party_size} people {day}
        | get us a {cuisine} place for {day} | can {restaurant} seat {party_size} at {time} |
        table for {party_size} with {contact} at {restaurant} | we would like to eat at
        {restaurant} {day}""",
    "find_train": """find a train from {origin} to {destination} | trains to {destination} {day} |
        {origin} to {destination} at {time} | when does the train leave {origin} for {destination}
        | book {party_size} tickets to {destination} | i need to reach {destination} by {time} |
        get me to {destination} from {origin} {day} | show departures from {origin} after {time} |
        is there a sleeper to {destination} on {day} | how do i travel from {origin} to
        {destination}""",
    "set_reminder": """remind me to {task} | remind me to {task} at {time} | reminder {task} {day}
        | remind {contact} to {task} {day} | set a reminder for {day} at {time} to {task} | tell
        {contact} to {task} | do not let me forget to {task} {day} | add {task} for {time} | i
        have to {task} before {time} | make a note to {task} on {day}""",
    "add_to_list": """add {item} | add {item} to my shopping list | we are out of {item} | put
        {item} and {item} on the list | i need {item} for {day} | get {item} for {contact} | order
        more {item} | add {item} for the {room} | find {item} and add it to the basket | we should
        pick up {item} {day}""",
    "make_call": """call {contact} | ring {contact} at {time} | call {restaurant} | find {contact}
        | phone {contact} on the {device} | get {contact} on the line | call {contact} in {city} |
        start a call with {contact} and {contact} | i want to talk to {contact} {day} | try to
        reach {contact} again""",
    "control_home": """turn on the {device} | switch off the {room} {device} | {room} {device} off
        | turn the {device} down in the {room} | put on the {device} at {time} | start the
        {device} | set the {room} {device} to come on {day} | is the {device} still on in the
        {room} | stop the {device} if there is {condition} | shut the {device} in the {room} at
        {time}""",
}
OPENERS = ["", "", "", "", "", "please", "hey", "could you"]


def items(text, separator=","):
    return [" ".join(item.split()) for item in text.split(separator)]


def value(slot, split, rng):
    kind = SAME_VALUES.get(slot, slot)
    if kind in CLOSED:
        return rng.choice(items(CLOSED[kind]))
    unseen = split != "train" and rng.random() < UNSEEN_SHARE
    return rng.choice([v for i, v in enumerate(items(OPEN[kind])) if (i % 4 == 3) == unseen])


def sentence(intent, split, rng):
    templates = items(TEMPLATES[intent], "|")
    template = rng.choice(templates[:-1] if split == "train" else templates).split()
    opener = rng.choice(OPENERS)
    is_command = template[0] in {"play", "book", "find", "remind", "add", "call", "turn", "put"}
    tokens = opener.split() if is_command or opener == "hey" else []
    tags = ["O"] * len(tokens)
    for word in template:
        slot = word.strip("{}")
        words = [word] if slot == word else value(slot, split, rng).split()
        tokens += words
        tags += ["O"] if slot == word else [f"B-{slot}"] + [f"I-{slot}"] * (len(words) - 1)
    return tuple(tokens), tuple(tags)


def main():
    rng, used = random.Random(0), set()
    for split, size in SIZES.items():
        rows = []
        while len(rows) < size:
            intent = rng.choice(list(TEMPLATES))
            tokens, tags = sentence(intent, split, rng)
            if tokens not in used:
                used.add(tokens)
                rows.append(Utterance(str(len(rows) + 1), tokens, tags, intent))
        write(rows, DATASETS / "demo" / f"{split}.jsonl")


if __name__ == "__main__":
    main()

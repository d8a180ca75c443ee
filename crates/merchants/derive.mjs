// Turns name-suggestion-index into data/directory.tsv. scripts/merchant-directory runs it.

/**
 * @typedef {object} Item
 * @property {{include?: unknown[]}} locationSet
 * @property {Record<string, string | undefined>} tags
 * @property {string[]} [matchNames]
 */

const HEADER = `# Written by scripts/merchant-directory from OpenStreetMap's name-suggestion-index.
# Copyright name-suggestion-index contributors. BSD-3-Clause: see name-suggestion-index.LICENSE.
# Key, name, category, countries (none for everywhere), and ? if the key is also a common word.`;

/** OpenStreetMap's trades. Those left out, such as banks and malls, say nothing of a purchase. */
const TRADES = {
  Groceries: `supermarket convenience greengrocer butcher frozen_food health_food deli dairy alcohol
    wine beverages`,
  Dining: "restaurant fast_food pub bar ice_cream bakery pastry",
  Coffee: "cafe coffee",
  Shopping: `department_store variety_store electronics computer books stationery jewelry watches
    sports outdoor second_hand charity craft fabric camera hifi music musical_instrument bag toys
    newsagent bicycle video_games chocolate confectionery`,
  Clothing: "clothes shoes fashion_accessories",
  Home: `doityourself hardware furniture houseware interior_decoration garden_centre bed kitchen paint
    carpet flooring tiles household_linen appliance bathroom_furnishing storage_rental`,
  Utilities: "telecommunication mobile_phone",
  Transport: "parking car_sharing",
  Fuel: "fuel charging_station",
  Car: "car_repair car_parts tyres car_wash vehicle_inspection",
  Travel: "hotel motel hostel caravan_site travel_agency car_rental",
  Health: "pharmacy optician hearing_aids dentist clinic doctors laboratory nutrition_supplements",
  Fitness: "fitness_centre sports_centre",
  "Personal care": "hairdresser beauty cosmetics perfumery chemist massage dry_cleaning laundry",
  Kids: "baby_goods childcare kindergarten",
  Pets: "pet veterinary",
  Education: "language_school prep_school",
  Entertainment: "cinema theme_park bowling_alley trampoline_park amusement_arcade",
  Gifts: "gift florist",
  Insurance: "insurance",
};
const MIN_KEY_LENGTH = 3;
/** A shorter key may be anyone's initials. */
const MIN_DISTINCT_LENGTH = 5;
/** @type {Record<string, string>} */
const PLAIN_LETTERS = { ß: "ss", ø: "o", æ: "ae", ł: "l" };

/**
 * As src/words.rs makes it.
 * @param {string} name
 */
function keyOf(name) {
  const lower = name
    .toLowerCase()
    .normalize("NFKD")
    .replace(/\p{M}|['’`]/gu, "");
  const plain = lower.replace(/[ßøæł]/g, (letter) => PLAIN_LETTERS[letter]);
  const words = plain.split(/[^\p{L}\p{N}]+/u);
  return words.filter((word) => word !== "and" && word !== "the").join("");
}

/**
 * Also as banks write it that have no umlauts.
 * @param {string} name
 */
function keysOf(name) {
  const spelledOut = name.replace(/[äöü]/gi, (letter) => `${letter.normalize("NFD")[0]}e`);
  const keys = [keyOf(name), keyOf(spelledOut)];
  return keys.filter((key) => key.length >= MIN_KEY_LENGTH && /^\d*[a-z][a-z\d]*$/.test(key));
}

/**
 * Empty for a brand of the whole world, and "zz" for one of a region that is no country.
 * @param {Item} item
 */
function countriesOf(item) {
  const places = (item.locationSet.include ?? []).map(String);
  const codes = places.map((place) => /^([a-z]{2})($|-)/.exec(place)?.[1] ?? "");
  if (places.includes("001")) return [];
  const aliases = places.map((place) => ({ fx: "fr", conus: "us", 150: "de" })[place] ?? "");
  const countries = [...codes, ...aliases].filter((code) => code !== "" && code !== "fx");
  return countries.length > 0 ? countries : ["zz"];
}

/**
 * @param {Record<string, {items: Item[]}>} index
 * @param {string} commonText Words and surnames, with anything between them.
 */
export function derive(index, commonText) {
  const common = new Set(commonText.split(/[^\p{L}]+/u).map(keyOf));
  /** @type {Map<string, {name: string, countries: string[]}[]>} */
  const byKeyAndCategory = new Map();
  for (const [path, { items }] of Object.entries(index)) {
    const [tree, , trade] = path.split("/");
    const category = Object.entries(TRADES).find(([, all]) =>
      all.split(/\s+/).includes(trade),
    )?.[0];
    if (tree !== "brands" || !category) continue;
    for (const item of items) {
      const names = [item.tags.name, item.tags.brand, item.tags["name:en"]];
      for (const name of names.filter((name) => name !== undefined)) {
        for (const key of keysOf(name)) {
          const id = `${key}\t${category}`;
          const brand = { name, countries: countriesOf(item) };
          byKeyAndCategory.set(id, [...(byKeyAndCategory.get(id) ?? []), brand]);
        }
      }
    }
  }

  const lines = [...byKeyAndCategory].map(([id, brands]) => {
    const [key, category] = id.split("\t");
    const isEverywhere = brands.some((brand) => brand.countries.length === 0);
    const countries = new Set(isEverywhere ? [] : brands.flatMap((brand) => brand.countries));
    const isCommon = key.length < MIN_DISTINCT_LENGTH || common.has(key);
    const fields = [key, brands[0].name, category, [...countries].sort().join(" ")];
    return [...fields, isCommon ? "?" : ""].join("\t").trimEnd();
  });
  return [HEADER, ...lines.sort()].join("\n");
}

"""What Home Assistant would accept and show, after the schemas in its MQTT integration's source:
schemas.py, event.py, binary_sensor.py and sensor.py under homeassistant/components/mqtt."""

import json
import re

from rig import Record

COMMON_KEYS = set("""availability availability_mode availability_template availability_topic device
    device_class enabled_by_default encoding entity_category icon json_attributes_template
    json_attributes_topic name object_id origin payload_available payload_not_available qos
    state_topic unique_id value_template""".split())
COMPONENT_KEYS = {
    "event": {"event_types"},
    "binary_sensor": {"expire_after", "force_update", "off_delay", "payload_off", "payload_on"},
    "sensor": {"expire_after", "force_update", "state_class", "unit_of_measurement"},
}
AVAILABILITY_KEYS = {"topic", "payload_available", "payload_not_available", "value_template"}
DEVICE_KEYS = set("""configuration_url connections hw_version identifiers manufacturer model
    model_id name serial_number suggested_area sw_version via_device""".split())
ORIGIN_KEYS = {"name", "sw_version", "support_url"}


def check(component: str, config: Record) -> None:
    assert set(config) <= COMMON_KEYS | COMPONENT_KEYS[component], config
    assert set(config["device"]) <= DEVICE_KEYS and config["device"]["identifiers"], config
    assert {"name"} <= set(config["origin"]) <= ORIGIN_KEYS, config
    assert all({"topic"} <= set(each) <= AVAILABILITY_KEYS for each in config["availability"])
    assert config["availability_mode"] == "all", config
    assert config.get("entity_category", "diagnostic") == "diagnostic", config
    assert re.fullmatch("[^#+]+", config["state_topic"]), config
    if config.get("device_class") == "signal_strength":
        assert config["unit_of_measurement"] in ("dB", "dBm"), config
    if component == "event":
        assert config["device_class"] != "doorbell" or "ring" in config["event_types"], config


def render(config: Record, payload: str) -> str:
    """The one form of template that fobrx uses. Jinja prints a value as Python does."""
    if "value_template" not in config:
        return payload
    found = re.fullmatch(r"{{ value_json\.([\w.]+) }}", config["value_template"])
    assert found, config
    value = json.loads(payload)
    for key in found[1].split("."):
        value = value[key]
    return str(value)


def configs(retained: dict[str, str]) -> dict[tuple[str, str | None], Record]:
    """Each entity by its device's name and its own, after a check against its schema."""
    result = {}
    for topic, text in retained.items():
        if found := re.fullmatch(r"(?a)homeassistant/(\w+)/[\w-]+/[\w-]+/config", topic):
            config = json.loads(text)
            check(found[1], config)
            result[config["device"]["name"], config["name"]] = config
    assert len({each["unique_id"] for each in result.values()}) == len(result)
    return result


def shown(config: Record, retained: dict[str, str]) -> str:
    """An entity's state, for a Home Assistant that has these messages."""
    for each in config["availability"]:
        payload = retained.get(each["topic"])
        if payload is None or render(each, payload) != each.get("payload_available", "online"):
            return "unavailable"
    text = render(config, retained[config["state_topic"]]) \
        if config["state_topic"] in retained else "None"
    meanings = {config.get("payload_on"): "on", config.get("payload_off"): "off", "None": "unknown"}
    return meanings[text] if "payload_on" in config else meanings.get(text, text)

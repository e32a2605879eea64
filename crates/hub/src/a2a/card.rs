//! An agent's card.

use a2a::*;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use synapse_engine::Contact;

const IN_A_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
const SCHEME: &str = "bearer";

pub fn of(Contact { name, description, is_mind }: Contact, hub_url: &str) -> AgentCard {
    let url = format!("{hub_url}/a2a/{}", utf8_percent_encode(&name, IN_A_PATH));
    let (kind, usual_description) = match is_mind {
        true => ("mind", "An agent on a Synapse hub. A task waits in its inbox until it answers."),
        false => ("profile", "A model on a Synapse hub. It remembers the earlier tasks of a context."),
    };
    let description = if description.is_empty() { usual_description.into() } else { description };
    let bearer = HttpAuthSecurityScheme {
        scheme: "Bearer".into(),
        description: Some("A Mind Key, or a person's token".into()),
        bearer_format: None,
    };
    let skill = AgentSkill {
        id: "answer".into(),
        name: "Answer a request".into(),
        description: description.clone(),
        tags: vec![kind.into()],
        examples: None,
        input_modes: None,
        output_modes: None,
        security_requirements: None,
    };
    AgentCard {
        name,
        description,
        version: env!("CARGO_PKG_VERSION").into(),
        supported_interfaces: vec![AgentInterface::new(url, TRANSPORT_PROTOCOL_JSONRPC)],
        capabilities: AgentCapabilities {
            streaming: Some(true),
            push_notifications: Some(false),
            ..Default::default()
        },
        default_input_modes: ["text/plain", "application/json", "*/*"].map(Into::into).into(),
        default_output_modes: vec!["text/plain".into()],
        skills: vec![skill],
        security_schemes: Some([(SCHEME.into(), SecurityScheme::HttpAuth(bearer))].into()),
        security_requirements: Some(vec![[(SCHEME.into(), Vec::new())].into()]),
        provider: None,
        documentation_url: None,
        icon_url: None,
        signatures: None,
    }
}

//! What a model is shown of a session, and what becomes of its answer.

use super::*;

#[tokio::test]
async fn a_model_answers_through_either_api_and_its_tokens_are_counted() {
    for api in APIS {
        let (hub, hook, model) = desk_with(api, "").await;
        let event = hook.post(json!({"text": "Where is my order?"})).await;
        model.call().await.answer("On its way.");

        let run = ended(&hub, event.session_id.unwrap()).await;
        let spent = TokenUse { input_tokens: INPUT_TOKENS, output_tokens: OUTPUT_TOKENS };
        assert_eq!((run.status, run.usage), (RunStatus::Done, spent));
        assert_eq!(hub.owner.usage(query("days=1")).await.unwrap().days[0].usage, spent);
        let messages = hub.owner.history(&query(&format!("thread_id={}", run.session_id))).await.unwrap().messages;
        let [request, answer] = &messages[..] else { panic!("{messages:?}") };
        assert_eq!((answer.role, &*answer.sender, &*answer.content), (Role::Agent, "assistant", "On its way."));
        assert_eq!(answer.reply_to_id, Some(request.id));
        assert_eq!(model.asked().len(), 1);
    }
}

@extends('trials.frame')
@push('notes'){{ $name }}@endpush
@section('body')@foreach ([1, 2, 3] as $number)@include('trials.waiting')@endforeach @stack('notes')@endsection
